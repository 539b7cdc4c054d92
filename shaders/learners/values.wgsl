// The critic's value of a range of samples, and of the next observation where one is bootstrapped.
// One invocation owns one row. With no actor to make room for, rows fill both networks' space.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let index = at.x * GROUP + local;
    if 4u * index >= args.count || runs[run].status != TRAINING {
        return;
    }
    let row = row_at(run, 0u, index);
    let samples = run * SAMPLES + row_places(index);
    // A loop, so that the network's code is there only once.
    for (var next = 0u; next < rolled(2u); next++) {
        if !load_row(row, samples, next == 1u) {
            break;
        }
        forward(network_at(run, CRITIC), row);
        let values = activations[unit_at(row, HEAD_AT, 0u)];
        for (var i = 0u; i < 4u; i++) {
            if next == 1u {
                rollout[samples[i]].next_value = values[i];
            } else {
                rollout[samples[i]].value = values[i];
            }
        }
    }
}

// Whether any of the row's values is needed.
fn load_row(row: u32, samples: vec4u, next: bool) -> bool {
    var wanted = !next;
    for (var block = 0u; block < rolled(INPUT_BLOCKS); block++) {
        var inputs = ZERO_BLOCK;
        for (var i = 0u; i < 4u; i++) {
            if !next {
                inputs[i] = rollout[samples[i]].observation[block];
            } else if rollout[samples[i]].ending == BOOTSTRAPPED {
                inputs[i] = rollout[samples[i]].next_observation[block];
                wanted = true;
            }
        }
        set_block(row, block, transpose(inputs));
    }
    return wanted;
}
