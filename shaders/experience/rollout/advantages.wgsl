// Generalised advantage estimation, scanning backwards through the rollout.
// One invocation owns one lane of one run.
#import experience/rollout/sample
#reads settings runs
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    let lane = group.x * GROUP + local;
    if lane >= LANES || runs[run].status != TRAINING {
        return;
    }
    let scale = reward_scales(run);
    var later_value = Rewards();
    var later_advantage = Rewards();
    for (var left = rolled(HORIZON); left > 0u; left--) {
        let sample = run * SAMPLES + (left - 1u) * LANES + lane;
        let ending = rollout[sample].ending;
        var future = Rewards();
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
