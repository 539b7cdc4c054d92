// The whole gradient of a chunk's loss, with every weight, activation and sum in variables.
// One workgroup owns one split of one network. The x axis counts splits, and the y axis networks.
// If `args.is_whole`, the split is the whole minibatch, and this also does the work of `nn/sum_gradients.wgsl`.
#import nn/loss nn/gradients nn/statistics generated/memory_slopes nn/resident/stripes
#reads settings runs weights
#writes gradients

var<private> own_squares: vec4f;

fn invoke(run: u32, group: vec2u, local: u32) {
    let network = args.first_network + group.y;
    if runs[run].status != TRAINING {
        return;
    }
    hold_weights(network_at(run, network), local);
    hold_for_backward(network_at(run, network));

    // These sum the head's biases, the log deviations and the statistics, in the order of their slots.
    var sums = array<vec4f, 2u * HEAD_BLOCKS + 1u>();
    let count = chunk_size(run);
    let turns = (count + SPLITS * TOGETHER - 1u) / (SPLITS * TOGETHER);
    for (var turn = 0u; turn < turns; turn++) {
        let first = (group.x * turns + turn) * TOGETHER;
        let sample = sample_at(run, args.first + min(first + local, count - 1u));
        var observation = Features();
        for (var block = 0u; block < FEATURE_BLOCKS; block++) {
            observation[block] = input_block(run, network, sample, block);
        }
        let head = infer_together(network_at(run, network), observation);
        // Only a sample that the turn took, and that lies within the minibatch, has a share of its mean.
        let share = f32(local < TOGETHER && first + local < count) / f32(minibatch_size(run));
        var found = differentiate_one(run, network, sample, head, share);
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            sums[block] += found.head[block];
            sums[HEAD_BLOCKS + block] += found.log_std[block];
        }
        sums[2u * HEAD_BLOCKS] += found.statistics;
        backward(found.head);
        add_to_gradient(observation, found.head);
        store_memory_slopes(slopes_at(run, args.first + first + local, group.y), max(count, first) - first);
    }

    let partials = partials_at(run, group.x, group.y);
    prefetch_gradients(partials, SLOTS);
    store_gradient(partials);
    for (var slot = 0u; slot < 2u * HEAD_BLOCKS; slot++) {
        let total = stripe_sum(sums[slot]);
        if local == 0u {
            add_slopes(partials + LOG_STD_AT - HEAD_BLOCKS + slot, total);
        }
    }
    let statistics = stripe_sum(sums[2u * HEAD_BLOCKS]);
    let squares = stripe_sum(own_squares);
    if local == 0u {
        add_partials(partials + NETWORK_SIZE, statistics);
        if args.is_whole != 0u {
            add_statistics(run, group.y, args.step, statistics);
            set_gradient_slot(run * GRADIENTS_SIZE + GRADIENTS_SQUARES + group.y, squares);
        }
    }
}

fn add_slopes(at: u32, sums: vec4f) {
    own_squares += sums * sums;
    add_partials(at, sums);
}

// These three undo `weights_by_output`, `weights_by_input` and `bias_of`.
fn add_by_output(partials: u32, layer: Layer, k: u32, sums: vec4f) {
    let block = unit_of(k / layer.inputs) / 4u;
    if block < layer.outputs {
        add_slopes(partials + column_at(layer, block, k % layer.inputs), sums);
    }
}

fn add_by_input(partials: u32, layer: Layer, k: u32, sums: vec4f) {
    let block = unit_of(k / layer.outputs) / 4u;
    let column = transposed(sums);
    if block < layer.inputs {
        add_slopes(partials + column_at(layer, k % layer.outputs, block), column);
    }
}

fn add_bias(partials: u32, layer: Layer, stripe: u32, sum: f32) {
    let unit = unit_of(stripe);
    let four = transposed(vec4f(sum));
    if unit < 4u * layer.outputs && unit % 4u == 0u {
        add_slopes(partials + layer.biases_at + unit / 4u, four);
    }
}
