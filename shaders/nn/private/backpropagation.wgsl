// The whole gradient of a chunk's loss, with every weight, activation and sum in private memory.
// One invocation owns one split of one network, which the y axis picks.
#import nn/loss nn/gradients nn/private/weights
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
        var observation = Inputs();
        for (var block = 0u; block < INPUT_BLOCKS; block++) {
            observation[block] = input_block(run, network, sample, block);
        }
        var head = infer_together(network_at(run, network), observation);

        // The loss is written for four samples, and the compiler drops three.
        var blocks = HeadBlocks();
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            blocks[block] = by_unit(head[block], head[block], head[block], head[block]);
        }
        var found = differentiate(run, network, vec4u(sample), blocks);
        var by_head = Head();
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            by_head[block] = share * transpose(found.head[block])[0];
            own_sums[LOG_STD_AT + block] += share * transpose(found.log_std[block])[0];
        }
        own_sums[NETWORK_SIZE] += share * transpose(found.statistics)[0];
        add_to_gradient(observation, by_head);
    }

    for (var slot = 0u; slot < rolled(SLOTS); slot++) {
        add_output_partials(partials_at(run, split, group.y) + slot, 0u, own_sums[slot], true);
    }
}
