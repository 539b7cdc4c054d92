// Each term's own λ-return, scanning backwards as `advantages.wgsl` does. They sum to the whole reward's.
// One invocation owns one lane of one run, and the block of terms that y picks.
#import experience/rollout/sample
#reads settings runs
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    let lane = group.x * GROUP + local;
    if lane >= LANES || runs[run].status != TRAINING {
        return;
    }
    let scale = learner_scale(run);
    var later = vec4f(0.0);
    for (var left = rolled(HORIZON); left > 0u; left--) {
        let sample = run * SAMPLES + (left - 1u) * LANES + lane;
        var future = vec4f(0.0);
        if rollout[sample].ending == GOES_ON {
            future = later;
        } else if rollout[sample].ending == BOOTSTRAPPED {
            future = rollout[sample].next_term_values[group.y];
        }
        let returns = scale * rollout[sample].terms[group.y] + settings[run].gamma * future;
        rollout[sample].terms[group.y] = returns;
        later = mix(rollout[sample].term_values[group.y], returns, settings[run].gae_lambda);
    }
}
