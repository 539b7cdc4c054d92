// Keeps a step in the rollout.
#import experience/rollout/sample
#writes rollout

fn record(run: u32, index: u32, now: u32, step: Experience, lane: ptr<function, Lane>) {
    var terms = step.feedback.terms;
    var paid = vec4f(step.feedback.reward, 0.0, 0.0, 0.0);
    for (var cost = 0u; cost < CONSTRAINTS; cost++) {
        paid[1u + cost] = terms[(REWARD_TERMS + cost) / 4u][(REWARD_TERMS + cost) % 4u];
    }
    let sample = run * SAMPLES + now * LANES + index;
    rollout[sample].observation = step.observation;
    rollout[sample].action = step.decision.action;
    rollout[sample].log_prob = step.decision.log_prob;
    rollout[sample].reward = narrowed(paid);
    keep_terms(run, sample, step.feedback.terms);
    keep_allowed(sample, step.allowed, allowed_in(*lane));
    let bootstrapped = step.feedback.truncated || now == HORIZON - 1u;
    let ending = select(select(GOES_ON, BOOTSTRAPPED, bootstrapped), TERMINAL, step.feedback.terminated);
    rollout[sample].ending = ending;
    if ending == BOOTSTRAPPED && !EPISODIC {
        rollout[sample].next_observation = normalize_observation(run, checked_observation(run, lane));
    }
}
