// The running normalisers of observations and returns, which `sum_tallies.wgsl` updates.
#import nn/weights

fn normalize_observation(run: u32, raw: Inputs) -> Inputs {
    var seen = raw;
    if NORMALIZE_OBSERVATIONS {
        for (var block = 0u; block < INPUT_BLOCKS; block++) {
            seen[block] = normalized_block(means_at(run) + block, seen[block]);
        }
    }
    return seen;
}

// `at` is where the block's means are. All the variances follow all the means.
fn normalized_block(at: u32, raw: vec4f) -> vec4f {
    let deviations = (raw - weights[at]) * inverseSqrt(weights[at + INPUT_BLOCKS] + OBSERVATION_EPSILON);
    return clamp(deviations, vec4f(-OBSERVATION_CLIP), vec4f(OBSERVATION_CLIP));
}

// What the learner's rewards are multiplied by.
fn learner_scale(run: u32) -> f32 {
    if !NORMALIZE_RETURNS {
        return settings[run].reward_scale;
    }
    // A log's rewards are all known, so they keep one scale whatever the lanes meet.
    if HAS_LOG && runs[run].logged_deviation > 0.0 {
        return settings[run].reward_scale / runs[run].logged_deviation;
    }
    // The floor grows with the reward, so a constant return is scaled like any other.
    let least = max(0.01 * abs(runs[run].return_mean), 1e-18);
    let variance = max(runs[run].return_variance, select(0.0, runs[run].hindsight_square, HINDSIGHT_LANES > 0u));
    return settings[run].reward_scale / max(sqrt(variance), least);
}
