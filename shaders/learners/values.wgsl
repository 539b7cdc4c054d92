// The critic's value of a range of samples, and of the next observation where one is bootstrapped.
// One invocation owns TILE_ROWS rows. With no actor to make room for, rows fill both networks' space.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let first_row = (at.x * GROUP + local) * TILE_ROWS;
    if 4u * first_row >= args.count || runs[run].status != TRAINING {
        return;
    }
    // A loop, so that the network's code is there only once.
    for (var next = 0u; next < 2u; next++) {
        var wanted = false;
        for (var row = first_row; row < first_row + TILE_ROWS; row++) {
            let loaded = load_row(row_at(run, 0u, row), run * SAMPLES + row_places(row), next == 1u);
            wanted = wanted || loaded;
        }
        if !wanted {
            break;
        }
        forward(network_at(run, CRITIC), row_at(run, 0u, first_row));
        for (var row = first_row; row < first_row + TILE_ROWS; row++) {
            let samples = run * SAMPLES + row_places(row);
            let values = activations[row_at(run, 0u, row) + HEAD_AT][0];
            for (var i = 0u; i < 4u; i++) {
                if next == 1u {
                    rollout[samples[i]].next_value = values[i];
                } else {
                    rollout[samples[i]].value = values[i];
                }
            }
        }
    }
}

// Whether any of the row's values is needed.
fn load_row(row: u32, samples: vec4u, next: bool) -> bool {
    var wanted = !next;
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        var inputs = ZERO_BLOCK;
        for (var i = 0u; i < 4u; i++) {
            if !next {
                inputs[i] = rollout[samples[i]].observation[block];
            } else if rollout[samples[i]].ending == BOOTSTRAPPED {
                inputs[i] = rollout[samples[i]].next_observation[block];
                wanted = true;
            }
        }
        activations[row + block] = transpose(inputs);
    }
    return wanted;
}
