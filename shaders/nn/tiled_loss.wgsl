// Forward, the loss's derivative, and backward, for `weight_gradients.wgsl` to sum.
// One invocation owns one row of one network, which the y axis picks.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let network = at.y;
    let index = at.x * GROUP + local;
    if 4u * index >= args.count || runs[run].status != TRAINING {
        return;
    }
    let row = row_at(run, network, index);
    let p = run * SAMPLES + row_places(index);
    let s = run * SAMPLES + vec4u(rollout[p.x].shuffled, rollout[p.y].shuffled, rollout[p.z].shuffled, rollout[p.w].shuffled);
    for (var block = 0u; block < rolled(INPUT_BLOCKS); block++) {
        set_block(row, block, transpose(mat4x4f(
            rollout[s.x].observation[block],
            rollout[s.y].observation[block],
            rollout[s.z].observation[block],
            rollout[s.w].observation[block],
        )));
    }
    forward(network_at(run, network), row);

    var head = HeadBlocks();
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        head[block] = block_of(row, HEAD_AT + block);
    }
    var found = differentiate(run, network, s, head);
    // Each sample's share of the minibatch's mean. Samples past its end have none.
    let share = vec4f(4u * index + vec4u(0u, 1u, 2u, 3u) < vec4u(args.count)) / f32(args.total);
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        set_block(row, HEAD_DERIVATIVE_AT + block, scaled(found.head[block], share));
        set_block(row, LOG_STD_DERIVATIVE_AT + block, scaled(found.log_std[block], share));
    }
    set_block(row, STATISTICS_AT, scaled(found.statistics, share));
    backward(network_at(run, network), row);
}

fn scaled(block: mat4x4f, share: vec4f) -> mat4x4f {
    return mat4x4f(block[0] * share, block[1] * share, block[2] * share, block[3] * share);
}
