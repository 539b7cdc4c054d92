// As `values.wgsl`, for a resident network. One workgroup owns `args.total` samples.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    if runs[run].status != TRAINING {
        return;
    }
    hold_weights(network_at(run, VALUER), local);
    let end = min((at.x + 1u) * args.total, args.count);
    for (var first = at.x * args.total; first < end; first += GROUP) {
        let sample = run * SAMPLES + args.first + min(first + local, end - 1u);
        let is_bootstrapped = rollout[sample].ending == BOOTSTRAPPED;
        // A loop, so that the network's code is there only once.
        let passes = 1u + u32(any_together(is_bootstrapped));
        for (var next = 0u; next < passes; next++) {
            var observation = rollout[sample].observation;
            if next == 1u && is_bootstrapped {
                observation = rollout[sample].next_observation;
            }
            let value = value_of(infer(network_at(run, VALUER), observation));
            if next == 1u {
                rollout[sample].next_value = value;
            } else {
                rollout[sample].value = value;
            }
        }
    }
}
