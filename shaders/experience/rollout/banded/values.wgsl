// The value of a range of samples, and of the next observation where one is bootstrapped.
// One workgroup owns one band. The learner's `policy.wgsl` defines VALUER and `value_of`.
#import experience/rollout/sample experience/rollout/next_features generated/policy generated/forward
#reads runs weights
#writes rollout activations

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let band = band_of(run, group.x, local);
    let first = run * SAMPLES + args.first;
    // A loop, so that the network's code is there only once.
    for (var next = 0u; next < rolled(2u); next++) {
        var is_wanted = next == 0u;
        for (var turn = 0u; turn < rolled(TURNS); turn++) {
            let sample = first + min(place_in_band(group.x, turn, local), args.count - 1u);
            if next == 0u {
                set_inputs(band, turn, rollout[sample].observation);
            } else if rollout[sample].ending == BOOTSTRAPPED {
                set_inputs(band, turn, next_features(run, sample));
                is_wanted = true;
            }
        }
        if !subgroupAny(is_wanted) {
            return;
        }
        forward(network_at(run, VALUER), band, false);
        for (var turn = 0u; turn < rolled(TURNS); turn++) {
            let sample = first + min(place_in_band(group.x, turn, local), args.count - 1u);
            let value = value_of(head_of(band, turn), allowed_at(sample, next == 1u));
            if next == 0u {
                rollout[sample].value = value;
            } else {
                rollout[sample].next_value = value;
            }
        }
    }
}
