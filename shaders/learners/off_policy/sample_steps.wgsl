// Draws the minibatch `args.index`, for a learner that asks the policy for no action. One invocation owns one place.
#import learners/off_policy/drawn

fn invoke(run: u32, group: vec2u, local: u32) {
    let place = group.x * GROUP + local;
    if place >= MINIBATCH_SIZE || runs[run].status != TRAINING {
        return;
    }
    let sample = run * MINIBATCH_SIZE + place;
    let drawn = draw_transition(run, place, false);
    let action = stored_action(drawn.stored);
    minibatch[sample].action = action;
    minibatch[sample].taken = with_action(seen_at_end(run, drawn), action);
    minibatch[sample].next = seen_at_end(run, Drawn(drawn.key, drawn.stored, true));
    minibatch[sample].outcome = vec4f(stored_outcome(run, drawn.stored), 0.0, 0.0);
}
