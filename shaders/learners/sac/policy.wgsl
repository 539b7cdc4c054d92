// SAC's policy: a Gaussian, squashed by tanh. The head gives each control's mean, and then its log
// deviation.
#import learners/off_policy/policy

const NEXT_ACTOR = ACTOR;
const LOG_STD_RANGE = vec2f(-20.0, 2.0);
// Keeps the logarithm finite where tanh has reached 1.
const SQUASH_FLOOR = 1e-6;

// It holds four controls, or one control in four samples.
struct Squashed {
    action: vec4f,
    log_prob: vec4f,
    deviation: vec4f,
}

fn squashed(mean: vec4f, raw_log_std: vec4f, noise: vec4f) -> Squashed {
    let log_deviation = clamp(raw_log_std, vec4f(LOG_STD_RANGE.x), vec4f(LOG_STD_RANGE.y));
    let action = squash(mean + exp(log_deviation) * noise);
    let stretch = log(max(1.0 - action * action, vec4f(0.0)) + SQUASH_FLOOR);
    return Squashed(action, -0.5 * noise * noise - log_deviation - HALF_LOG_TAU - stretch, exp(log_deviation));
}

// The weight of entropy. It is learned in the place where other policies keep their log deviations.
fn temperature(run: u32) -> f32 {
    return exp(weights[network_at(run, ACTOR) + LOG_STD_AT].x);
}

fn fresh_action(run: u32, outputs: Head, noises: Controls, is_next: bool) -> Decision {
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
    return fresh_action(run, head, normal_noise(&rng), false);
}
