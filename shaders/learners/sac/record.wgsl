// Keeps a step in the replay buffer, in place of the oldest.

fn record(run: u32, index: u32, now: u32, step: Experience, lane: Lane) {
    let at = run * REPLAY_SIZE + (runs[run].replayed % REPLAY_ROLLOUTS * HORIZON + now) * LANES + index;
    let goes_on = f32(!step.judged.terminated);
    replay[at] = Stored(step.raw_observation, observation_of(run, lane), step.decision.action, step.judged.terms, goes_on);
}
