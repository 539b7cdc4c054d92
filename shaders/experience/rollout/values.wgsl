// The value of each sample, and of the next observation where one is bootstrapped.
// One workgroup owns `args.per_group` samples.
#import experience/rollout/sample experience/rollout/next_features generated/policy generated/infer_together
#reads runs weights
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    hold_weights(network_at(run, VALUER), local);
    let end = min((group.x + 1u) * args.per_group, args.count);
    for (var first = group.x * args.per_group; first < end; first += TOGETHER) {
        let sample = run * SAMPLES + place_of(first, local, end);
        let is_bootstrapped = rollout[sample].ending == BOOTSTRAPPED;
        // A loop, so that the network's code is there only once.
        let passes = 1u + u32(any_together(is_bootstrapped));
        for (var next = 0u; next < passes; next++) {
            var observation = rollout[sample].observation;
            if next == 1u && is_bootstrapped {
                observation = next_features(run, sample);
            }
            let head = infer_together(network_at(run, VALUER), observation);
            let value = value_of(head, allowed_at(sample, next == 1u));
            if local < TOGETHER {
                keep_term_values(sample, head, next == 1u);
            }
            if local < TOGETHER && next == 1u {
                rollout[sample].next_value = value;
            } else if local < TOGETHER {
                rollout[sample].value = value;
            }
        }
    }
}
