// From one lane's observation to its action. A policy's continuous actions run from -1 to 1 over
// each control's range.

struct Decision {
    action: Controls,
    log_prob: f32,
}

fn normalize_observation(run: u32, raw: Inputs) -> Inputs {
    var seen = raw;
    if NORMALIZE_OBSERVATIONS {
        for (var block = 0u; block < INPUT_BLOCKS; block++) {
            let scale = inverseSqrt(weights[variances_at(run) + block] + 1e-8);
            let deviations = (seen[block] - weights[means_at(run) + block]) * scale;
            seen[block] = clamp(deviations, vec4f(-OBSERVATION_CLIP), vec4f(OBSERVATION_CLIP));
        }
    }
    return seen;
}

fn log_probabilities(logits: Head) -> Head {
    var shifted = logits;
    var top = logits[0].x;
    for (var choice = 1u; choice < OUTPUTS; choice++) {
        top = max(top, shifted[choice / 4u][choice % 4u]);
    }
    var total = 0.0;
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        total += exp(shifted[choice / 4u][choice % 4u] - top);
    }
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        shifted[block] -= top + log(total);
    }
    return shifted;
}

// The likeliest choice, or the mean.
fn best_action(outputs: Head) -> Controls {
    var head = outputs;
    var action = Controls();
    if DISCRETE {
        var top = head[0].x;
        for (var choice = 1u; choice < OUTPUTS; choice++) {
            let logit = head[choice / 4u][choice % 4u];
            action[0].x = select(action[0].x, f32(choice), logit > top);
            top = max(top, logit);
        }
    } else {
        for (var block = 0u; block < ACTION_BLOCKS; block++) {
            action[block] = head[block];
        }
    }
    return action;
}

// The noise stays the same for `noise_hold` steps of the episode.
fn sample_action(run: u32, outputs: Head, key: vec4u, t: u32) -> Decision {
    var rng = stream_of(key, ACTION_STREAM, t / settings[run].noise_hold);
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
            let used = vec4f(4u * block + vec4u(0u, 1u, 2u, 3u) < vec4u(OUTPUTS));
            let noise = random_normal4(&rng);
            let log_deviation = log_std(run, block);
            decision.action[block] = means[block] + exp(log_deviation) * noise;
            decision.log_prob -= dot(used, 0.5 * noise * noise + log_deviation + HALF_LOG_TAU);
        }
    }
    return decision;
}
