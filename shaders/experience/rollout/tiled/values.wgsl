// The value of a range of samples, and of the next observation where one is bootstrapped.
// One invocation owns one row. Only one network runs, so its rows fill the space of all.
// The learner's `policy.wgsl` defines VALUER and `value_of`.
#import experience/rollout/sample experience/rollout/next_features generated/policy generated/forward
#reads runs weights
#writes rollout activations

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if 4u * index >= args.count || runs[run].status != TRAINING {
        return;
    }
    let row = row_at(run, 0u, index);
    let samples = run * SAMPLES + row_places(index, args.count);
    // A loop, so that the network's code is there only once.
    for (var next = 0u; next < rolled(2u); next++) {
        if !load_row(run, row, samples, next == 1u) {
            break;
        }
        forward(network_at(run, VALUER), row);
        var heads = array<Head, 4>();
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            var by_sample = transpose(block_of(row, HEAD_AT + block));
            for (var i = 0u; i < 4u; i++) {
                heads[i][block] = by_sample[i];
            }
        }
        for (var i = 0u; i < 4u; i++) {
            if next == 1u {
                rollout[samples[i]].next_value = value_of(heads[i], allowed_at(samples[i], true));
            } else {
                rollout[samples[i]].value = value_of(heads[i], allowed_at(samples[i], false));
            }
        }
    }
}

// Whether any of the row's values is needed.
fn load_row(run: u32, row: u32, samples: vec4u, next: bool) -> bool {
    var wanted = !next;
    for (var block = 0u; block < rolled(FEATURE_BLOCKS); block++) {
        var inputs = ZERO_BLOCK;
        for (var i = 0u; i < 4u; i++) {
            if !next {
                inputs[i] = rollout[samples[i]].observation[block];
            } else if rollout[samples[i]].ending == BOOTSTRAPPED {
                inputs[i] = next_feature_block(run, samples[i], block);
                wanted = true;
            }
        }
        set_block(row, block, transpose(inputs));
    }
    return wanted;
}
