// How SAC acts.

fn best_action(head: Head) -> Controls {
    var action = likeliest(head);
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        action[block] = squash(action[block]);
    }
    return action;
}

fn normal_noise(rng: ptr<function, Rng>) -> Controls {
    var noise = Controls();
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        noise[block] = random_normal4(rng);
    }
    return noise;
}

fn decide(outputs: Head, noises: Controls) -> Decision {
    var head = outputs;
    var noise = noises;
    var log_stds = Controls();
    for (var control = 0u; control < OUTPUTS; control++) {
        log_stds[control / 4u][control % 4u] = head[(OUTPUTS + control) / 4u][(OUTPUTS + control) % 4u];
    }
    var decision = Decision();
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        let drawn = squashed(head[block], log_stds[block], noise[block]);
        decision.action[block] = drawn.action;
        decision.log_prob += dot(units_below(block, OUTPUTS), drawn.log_prob);
    }
    return decision;
}

fn sample_action(run: u32, head: Head, key: vec4u, t: u32) -> Decision {
    var rng = exploration(run, key, t);
    return decide(head, normal_noise(&rng));
}

fn chances(run: u32, head: Head) -> Head {
    return Head();
}

fn with_action(seen: Inputs, controls: Controls) -> Inputs {
    var inputs = seen;
    var action = controls;
    for (var control = 0u; control < OUTPUTS; control++) {
        inputs[(OBSERVATIONS + control) / 4u][(OBSERVATIONS + control) % 4u] = action[control / 4u][control % 4u];
    }
    return inputs;
}

// The first critic's, which counts the entropy to come as a reward.
fn state_value(run: u32, seen: Inputs, head: Head) -> f32 {
    return infer(network_at(run, CRITIC), with_action(seen, best_action(head)))[0].x;
}
