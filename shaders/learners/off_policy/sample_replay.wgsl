// Draws the minibatch `args.index` from the replay buffer, with the policy's actions at both ends of
// each transition. One workgroup owns `args.per_group` of its `args.count` places, at the end that y picks.
#import experience/replay/buffer generated/replayed_terms generated/infer_together generated/policy
#reads settings runs weights replay
#writes minibatch

fn invoke(run: u32, group: vec2u, local: u32) {
    if runs[run].status != TRAINING {
        return;
    }
    let is_next = group.y == 1u;
    let network = network_at(run, select(ACTOR, NEXT_ACTOR, is_next));
    hold_weights(network, local);
    let end = min((group.x + 1u) * args.per_group, args.count);
    for (var first = group.x * args.per_group; first < end; first += TOGETHER) {
        let place = place_of(first, local, end);
        let key = key_for(settings[run].seed, FOR_REPLAY, place, args.update * MINIBATCHES + args.index);
        let stored = run * REPLAY_SIZE + key.x % stored_count(run);
        var raw = replay[stored].observation;
        if is_next {
            raw = replay[stored].next_observation;
        }
        let seen = normalize_observation(run, raw);
        var rng = stream_of(key, ACTION_STREAM, group.y);
        let noise = normal_noise(&rng);
        let decision = fresh_action(run, infer_together(network, seen), noise, is_next);

        let sample = run * args.count + place;
        if local < TOGETHER && is_next {
            minibatch[sample].next = with_action(seen, decision.action);
            minibatch[sample].outcome = vec4f(reward_of(run, stored), replay[stored].goes_on, decision.log_prob, 0.0);
        } else if local < TOGETHER {
            minibatch[sample].fresh = with_action(seen, decision.action);
            minibatch[sample].taken = with_action(seen, replay[stored].action);
            minibatch[sample].noise = noise;
        }
    }
}
