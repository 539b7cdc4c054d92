// From one lane's observation to its action. A policy's continuous actions run from -1 to 1 over
// each control's range. A head over choices has been `masked`. Each learner's `policy.wgsl` builds
// these on what is here:
//
//     fn best_action(head: Head) -> Controls
//     fn sample_action(run: u32, head: Head, key: vec4u, t: u32) -> Decision
//     fn chances(run: u32, head: Head) -> Head                  of each choice, in training
//     fn state_value(run: u32, seen: Features, head: Head) -> f32    in the learner's units
#import environment/choices environment/lane experience/normalisers

struct Decision {
    action: Controls,
    log_prob: f32,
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

fn probabilities(logits: Head) -> Head {
    var found = log_probabilities(logits);
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        found[block] = exp(found[block]);
    }
    return found;
}

fn drawn_choice(logits: Head, stream: Rng) -> Decision {
    var rng = stream;
    var decision = Decision();
    var log_probs = log_probabilities(logits);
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
    return decision;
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

// The probabilities of a policy that is certain of its likeliest choice.
fn one_hot(head: Head) -> Head {
    let choice = u32(likeliest(head)[0].x);
    var chances = Head();
    chances[choice / 4u] = vec4f(vec4u(choice % 4u) == vec4u(0u, 1u, 2u, 3u));
    return chances;
}

// What a policy does when it is evaluated.
fn judged_action(run: u32, head: Head, key: vec4u, t: u32) -> Controls {
    if MIXED {
        return sample_action(run, head, key, t).action;
    }
    return best_action(head);
}

// The stream of exploration noise stays the same for `noise_hold` steps of the episode.
fn exploration(run: u32, key: vec4u, t: u32) -> Rng {
    return stream_of(key, ACTION_STREAM, t / settings[run].noise_hold);
}

fn normal_noise(rng: ptr<function, Rng>) -> Controls {
    var noise = Controls();
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        noise[block] = random_normal4(rng);
    }
    return noise;
}
