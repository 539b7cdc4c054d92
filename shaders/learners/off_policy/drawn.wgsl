// The transitions that the minibatch `args.index` draws, each seen from one of its two ends.
#import generated/stored generated/policy learners/off_policy/critic_inputs
#reads settings runs weights
#writes minibatch

struct Drawn {
    key: vec4u,
    stored: u32,
    is_next: bool,
}

fn draw_transition(run: u32, place: u32, is_next: bool) -> Drawn {
    let key = key_for(settings[run].seed, FOR_REPLAY, place, args.update * MINIBATCHES + args.index);
    return Drawn(key, draw_stored(run, place, MINIBATCH_SIZE, key), is_next);
}

fn actor_at_end(run: u32, is_next: bool) -> u32 {
    return network_at(run, select(ACTOR, NEXT_ACTOR, is_next));
}

fn seen_at_end(run: u32, drawn: Drawn) -> Inputs {
    return normalize_observation(run, stored_observation(drawn.stored, drawn.is_next));
}

// Fills in one end of `minibatch[sample]`, where the actor has given `head`.
fn keep_end(run: u32, sample: u32, drawn: Drawn, seen: Inputs, head: Head) {
    var rng = stream_of(drawn.key, ACTION_STREAM, u32(drawn.is_next));
    let noise = normal_noise(&rng);
    let decision = fresh_action(run, head, noise, drawn.is_next);
    if drawn.is_next {
        minibatch[sample].next = with_action(seen, decision.action);
        minibatch[sample].outcome = vec4f(stored_outcome(run, drawn.stored), decision.log_prob, distance_from_next(drawn.stored, decision.action));
    } else {
        minibatch[sample].fresh = with_action(seen, decision.action);
        minibatch[sample].taken = with_action(seen, stored_action(drawn.stored));
        minibatch[sample].noise = noise;
    }
}
