// A stochastic policy, whose head gives logits or the means of a Gaussian.
#import experience/policy

fn best_action(head: Head) -> Controls {
    return likeliest(head);
}

fn sample_action(run: u32, outputs: Head, key: vec4u, t: u32) -> Decision {
    var rng = exploration(run, key, t);
    var decision = Decision();
    if DISCRETE {
        var log_probs = log_probabilities(outputs);
        var rest = random(&rng);
        for (var choice = 0u; choice < OUTPUTS; choice++) {
            let log_prob = log_probs[choice / 4u][choice % 4u];
            // Rounding may leave a rest at the end; it must not go to an impossible choice.
            if rest >= 0.0 && log_prob > -80.0 {
                decision.action[0].x = f32(choice);
                decision.log_prob = log_prob;
            }
            rest -= exp(log_prob);
        }
    } else {
        var means = outputs;
        for (var block = 0u; block < ACTION_BLOCKS; block++) {
            let used = units_below(block, OUTPUTS);
            let noise = random_normal4(&rng);
            let log_deviation = log_std(run, ACTOR, block);
            decision.action[block] = means[block] + exp(log_deviation) * noise;
            decision.log_prob -= dot(used, 0.5 * noise * noise + log_deviation + HALF_LOG_TAU);
        }
    }
    return decision;
}

fn chances(run: u32, head: Head) -> Head {
    var found = log_probabilities(head);
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        found[block] = exp(found[block]);
    }
    return found;
}
