// The whole gradient of a chunk's loss, with every weight, activation and sum in private memory.
// One invocation owns one split of one network, which the y axis picks.
#import nn/loss nn/gradients generated/memory_slopes nn/private/weights
#reads settings runs weights
#writes gradients

var<private> own_sums: array<vec4f, SLOTS>;

fn invoke(run: u32, group: vec2u, local: u32) {
    let network = args.first_network + group.y;
    let split = group.x * GROUP + local;
    if split >= SPLITS || runs[run].status != TRAINING {
        return;
    }
    hold_weights(network_at(run, network), local);

    let count = chunk_size(run);
    // This is each sample's share of the minibatch's mean.
    let share = 1.0 / f32(max(minibatch_size(run), 1u));
    for (var place = split; place < count; place += SPLITS) {
        let sample = sample_at(run, args.first + place);
        var observation = Features();
        for (var block = 0u; block < FEATURE_BLOCKS; block++) {
            observation[block] = input_block(run, network, sample, block);
        }
        let head = infer_together(network_at(run, network), observation);
        var found = differentiate_one(run, network, sample, head, share);
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            own_sums[LOG_STD_AT + block] += found.log_std[block];
        }
        own_sums[NETWORK_SIZE] += found.statistics;
        add_to_gradient(observation, found.head, slopes_at(run, args.first + place, group.y));
    }

    for (var slot = 0u; slot < rolled(SLOTS); slot++) {
        add_output_partials(partials_at(run, split, group.y) + slot, 0u, own_sums[slot], true);
    }
}
