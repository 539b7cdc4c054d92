// A stochastic policy, whose head gives logits or the means of a Gaussian.
#import experience/policy

fn best_action(head: Head) -> Controls {
    return likeliest(head);
}

fn sample_action(run: u32, outputs: Head, key: vec4u, t: u32) -> Decision {
    var rng = exploration(run, key, t);
    if DISCRETE {
        return drawn_choice(outputs, rng);
    }
    var decision = Decision();
    var means = outputs;
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        let used = units_below(block, OUTPUTS);
        let noise = random_normal4(&rng);
        let log_deviation = log_std(run, ACTOR, block);
        decision.action[block] = means[block] + exp(log_deviation) * noise;
        decision.log_prob -= dot(used, 0.5 * noise * noise + log_deviation + HALF_LOG_TAU);
    }
    return decision;
}

fn chances(run: u32, head: Head) -> Head {
    return probabilities(head);
}
