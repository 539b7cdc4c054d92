// Draws the minibatch `args.index` from the replay buffer, with the policy's actions at both ends of each
// transition. One workgroup owns one band of the `args.count` places from `args.first`, at the end that y picks.
#import experience/replay/buffer generated/replayed_terms generated/forward generated/policy
#reads settings runs weights replay
#writes minibatch activations

fn replay_key(run: u32, place: u32) -> vec4u {
    return key_for(settings[run].seed, FOR_REPLAY, place, args.update * MINIBATCHES + args.index);
}

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let is_next = group.y == 1u;
    let band = band_of(run, group.y * args.bands + group.x, local);
    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let place = args.first + min(place_in_band(group.x, turn, local), args.count - 1u);
        let stored = run * REPLAY_SIZE + replay_key(run, place).x % stored_count(run);
        var raw = replay[stored].observation;
        if is_next {
            raw = replay[stored].next_observation;
        }
        set_inputs(band, turn, normalize_observation(run, raw));
    }
    forward(network_at(run, select(ACTOR, NEXT_ACTOR, is_next)), band, false);

    for (var turn = 0u; turn < rolled(TURNS); turn++) {
        let place = args.first + min(place_in_band(group.x, turn, local), args.count - 1u);
        let key = replay_key(run, place);
        let stored = run * REPLAY_SIZE + key.x % stored_count(run);
        let seen = inputs_of(band, turn);
        var rng = stream_of(key, ACTION_STREAM, group.y);
        let noise = normal_noise(&rng);
        let decision = fresh_action(run, head_of(band, turn), noise, is_next);

        let sample = run * args.size + place;
        if is_next {
            minibatch[sample].next = with_action(seen, decision.action);
            minibatch[sample].outcome = vec4f(reward_of(run, stored), replay[stored].goes_on, decision.log_prob, 0.0);
        } else {
            minibatch[sample].fresh = with_action(seen, decision.action);
            minibatch[sample].taken = with_action(seen, replay[stored].action);
            minibatch[sample].noise = noise;
        }
    }
}
