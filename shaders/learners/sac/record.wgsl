// Keeps a step in the replay buffer, in place of the oldest.

fn record(run: u32, index: u32, now: u32, step: Experience, lane: ptr<function, Lane>) {
    let at = run * REPLAY_SIZE + (runs[run].replayed % REPLAY_ROLLOUTS * HORIZON + now) * LANES + index;
    let goes_on = f32(!step.judged.terminated);
    // Nothing follows a termination, so what would be seen after it need not be a number.
    var next = step.raw_observation;
    if !step.judged.terminated || LEARNED_TERMS != 0u {
        next = checked_observation(run, lane);
    }
    replay[at] = Stored(step.raw_observation, next, step.decision.action, step.judged.terms, goes_on);
}
