// The running normalisers of observations and returns, which `sum_tallies.wgsl` updates.
#import nn/weights

fn normalize_observation(run: u32, raw: Inputs) -> Inputs {
    return normalized_by(means_at(run), raw);
}

// The variances follow the means.
fn normalized_by(means: u32, raw: Inputs) -> Inputs {
    var seen = raw;
    if NORMALIZE_OBSERVATIONS {
        for (var block = 0u; block < INPUT_BLOCKS; block++) {
            let scale = inverseSqrt(weights[means + INPUT_BLOCKS + block] + OBSERVATION_EPSILON);
            let deviations = (seen[block] - weights[means + block]) * scale;
            seen[block] = clamp(deviations, vec4f(-OBSERVATION_CLIP), vec4f(OBSERVATION_CLIP));
        }
    }
    return seen;
}

// What the learner's rewards are multiplied by.
fn learner_scale(run: u32) -> f32 {
    if !NORMALIZE_RETURNS {
        return settings[run].reward_scale;
    }
    // The floor grows with the reward, so a constant return is scaled like any other.
    let least = max(0.01 * abs(runs[run].return_mean), 1e-18);
    return settings[run].reward_scale / max(sqrt(runs[run].return_variance), least);
}
