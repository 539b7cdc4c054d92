// Keeps a step in the replay buffer, in place of the oldest.
#import experience/replay/buffer generated/hindsight generated/unhidden
#writes replay

fn record(run: u32, index: u32, now: u32, step: Experience, lane: ptr<function, Lane>) {
    let at = stored_at(run, ring_step_of(run, now), index);
    // Nothing follows a termination, so what would be seen after it need not be a number.
    var next = step.raw_observation;
    if !step.feedback.terminated || LEARNED_TERMS != 0u {
        next = checked_observation(run, lane);
    }
    replay[at].observation = step.raw_observation;
    replay[at].next_observation = next;
    keep_unhidden(at, *lane);
    keep_for_hindsight(at, *lane);
    replay[at].action = step.decision.action;
    replay[at].terms = with_cells(*lane, step.feedback.terms);
    replay[at].goes_on = f32(!step.feedback.terminated);
}
