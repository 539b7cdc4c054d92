// The transitions that the minibatch `args.index` draws from the replay buffer, each seen from one of its two ends.
#import experience/replay/buffer generated/replayed_terms generated/policy
#reads settings runs weights replay
#writes minibatch

struct Drawn {
    key: vec4u,
    // This is its place in `replay`.
    stored: u32,
    is_next: bool,
}

fn draw_transition(run: u32, place: u32, is_next: bool) -> Drawn {
    let key = key_for(settings[run].seed, FOR_REPLAY, place, args.update * MINIBATCHES + args.index);
    return Drawn(key, run * REPLAY_SIZE + key.x % stored_count(run), is_next);
}

fn actor_at_end(run: u32, is_next: bool) -> u32 {
    return network_at(run, select(ACTOR, NEXT_ACTOR, is_next));
}

fn seen_at_end(run: u32, drawn: Drawn) -> Inputs {
    var raw = replay[drawn.stored].observation;
    if drawn.is_next {
        raw = replay[drawn.stored].next_observation;
    }
    return normalize_observation(run, raw);
}

// Fills in one end of `minibatch[sample]`, where the actor has given `head`.
fn keep_end(run: u32, sample: u32, drawn: Drawn, seen: Inputs, head: Head) {
    var rng = stream_of(drawn.key, ACTION_STREAM, u32(drawn.is_next));
    let noise = normal_noise(&rng);
    let decision = fresh_action(run, head, noise, drawn.is_next);
    if drawn.is_next {
        minibatch[sample].next = with_action(seen, decision.action);
        minibatch[sample].outcome = vec4f(reward_of(run, drawn.stored), replay[drawn.stored].goes_on, decision.log_prob, 0.0);
    } else {
        minibatch[sample].fresh = with_action(seen, decision.action);
        minibatch[sample].taken = with_action(seen, replay[drawn.stored].action);
        minibatch[sample].noise = noise;
    }
}
