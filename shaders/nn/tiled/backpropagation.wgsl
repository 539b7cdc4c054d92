// Forward, the loss's derivative, and backward, for `weight_gradients.wgsl` to sum.
// One invocation owns one row of one network, which the y axis picks.
#import nn/loss nn/tiled/rows generated/memory_slopes
#reads settings runs weights
#writes activations

fn invoke(run: u32, group: vec2u, local: u32) {
    let network = args.first_network + group.y;
    let index = group.x * GROUP + local;
    let count = chunk_size(run);
    if 4u * index >= count || runs[run].status != TRAINING {
        return;
    }
    let row = row_at(run, group.y, index);
    let p = row_places(index, count);
    let s = vec4u(sample_at(run, p.x), sample_at(run, p.y), sample_at(run, p.z), sample_at(run, p.w));
    for (var block = 0u; block < rolled(FEATURE_BLOCKS); block++) {
        set_block(row, block, transpose(mat4x4f(
            input_block(run, network, s.x, block),
            input_block(run, network, s.y, block),
            input_block(run, network, s.z, block),
            input_block(run, network, s.w, block),
        )));
    }
    forward(network_at(run, network), row);

    var head = HeadBlocks();
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        head[block] = block_of(row, HEAD_AT + block);
    }
    // Each sample's share of the minibatch's mean. Samples past its end have none.
    let share = units_below(index, count) / f32(minibatch_size(run));
    var found = weighted(differentiate(run, network, s, head), share);
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        set_block(row, ROW_HEAD_DERIVATIVES + block, found.head[block]);
        set_block(row, ROW_LOG_STD_DERIVATIVES + block, found.log_std[block]);
    }
    set_block(row, ROW_STATISTICS, found.statistics);
    backward(network_at(run, network), row);
    if MEMORY_BLOCKS > 0u {
        for (var block = 0u; block < rolled(MEMORY_BLOCKS); block++) {
            var by_sample = transpose(block_of(row, FIRST_DERIVATIVES_AT + block));
            for (var i = 0u; i < min(4u, count - 4u * index); i++) {
                keep_slopes(slopes_at(run, p.x + i, group.y) + block, by_sample[i]);
            }
        }
    }
}
