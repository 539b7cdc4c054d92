// Generalised advantage estimation, scanning backwards through the rollout.
// One invocation owns one lane of one run.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let lane = at.x * GROUP + local;
    if lane >= LANES || runs[run].status != TRAINING {
        return;
    }
    let scale = paid_scales(run);
    var later_value = Paid();
    var later_advantage = Paid();
    for (var left = rolled(HORIZON); left > 0u; left--) {
        let sample = run * SAMPLES + (left - 1u) * LANES + lane;
        let ending = rollout[sample].ending;
        var future = Paid();
        if ending == GOES_ON {
            future = later_value + settings[run].gae_lambda * later_advantage;
        } else if ending == BOOTSTRAPPED {
            future = rollout[sample].next_value;
        }
        later_value = rollout[sample].value;
        later_advantage = scale * rollout[sample].reward + settings[run].gamma * future - later_value;
        rollout[sample].advantage = later_advantage;
    }
}
