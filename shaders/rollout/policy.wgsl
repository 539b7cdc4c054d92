// From one lane's observation to its action. A policy's continuous actions run from -1 to 1 over
// each control's range. Each learner's `acting.wgsl` builds these on what is here:
//
//     fn best_action(head: Head) -> Controls
//     fn sample_action(run: u32, head: Head, key: vec4u, t: u32) -> Decision
//     fn chances(run: u32, head: Head) -> Head                  of each choice, in training
//     fn state_value(run: u32, seen: Inputs, head: Head) -> f32    in the learner's units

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
fn likeliest(outputs: Head) -> Controls {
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

// Certain of the likeliest choice.
fn one_hot(head: Head) -> Head {
    let choice = u32(likeliest(head)[0].x);
    var chances = Head();
    chances[choice / 4u] = vec4f(vec4u(choice % 4u) == vec4u(0u, 1u, 2u, 3u));
    return chances;
}

// It stays the same for `noise_hold` steps of the episode.
fn exploration(run: u32, key: vec4u, t: u32) -> Rng {
    return stream_of(key, ACTION_STREAM, t / settings[run].noise_hold);
}
