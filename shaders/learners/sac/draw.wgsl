// Draws the minibatch `args.index` from the replay buffer, with the policy's actions at both ends of
// each transition. One workgroup owns `args.total` of its `args.count` places, at the end that y picks.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    if runs[run].status != TRAINING {
        return;
    }
    hold_weights(network_at(run, ACTOR), local);
    let is_next = at.y == 1u;
    let end = min((at.x + 1u) * args.total, args.count);
    for (var first = at.x * args.total; first < end; first += GROUP) {
        let place = min(first + local, end - 1u);
        let key = key_for(settings[run].seed, FOR_REPLAY, place, args.update * MINIBATCHES + args.index);
        let stored = run * REPLAY_SIZE + key.x % stored_count(run);
        var raw = replay[stored].observation;
        if is_next {
            raw = replay[stored].next_observation;
        }
        let seen = normalize_observation(run, raw);
        var rng = stream_of(key, ACTION_STREAM, at.y);
        var noise = normal_noise(&rng);
        let decision = decide(infer(network_at(run, ACTOR), seen), noise);

        let sample = sample_at(run, place);
        store_inputs(sample + select(FRESH_AT, NEXT_AT, is_next), with_action(seen, decision.action));
        if is_next {
            scratch[sample + FACTS_AT] = vec4f(reward_of(run, stored), replay[stored].goes_on, decision.log_prob, 0.0);
        } else {
            store_inputs(sample + TAKEN_AT, with_action(seen, replay[stored].action));
            for (var block = 0u; block < ACTION_BLOCKS; block++) {
                scratch[sample + NOISE_AT + block] = noise[block];
            }
        }
    }
}

fn store_inputs(at: u32, values: Inputs) {
    var inputs = values;
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        scratch[at + block] = inputs[block];
    }
}

// At today's weights.
fn reward_of(run: u32, stored: u32) -> f32 {
    var terms = terms_of(run, stored);
    var reward = 0.0;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        reward += dot(settings[run].term_weights[block], terms[block]);
    }
    return learner_scale(run) * reward;
}
