// One step of one lane, as the learner sees it. `rollout` is [run][step][lane].
//
// `Rewards` is the reward alone, or a vector of the reward and each constraint's cost. `widened` and
// `narrowed` go between that and a vec4.
#import experience/normalisers generated/rewards generated/rollout_masks generated/term_values

// What the learner's rewards and costs are multiplied by.
fn reward_scales(run: u32) -> Rewards {
    return narrowed(vec4f(learner_scale(run), 1.0 / max(runs[run].cost_sizes.yzw, vec3f(1e-18))));
}

// The reward's advantage less each cost's times its multiplier, as a weighted mean.
fn actors_advantage(run: u32, sample: u32) -> f32 {
    let advantage = widened(rollout[sample].advantage);
    if CONSTRAINTS == 0u {
        return advantage.x;
    }
    let multipliers = runs[run].multipliers.yzw;
    return (advantage.x - dot(multipliers, advantage.yzw)) / (1.0 + dot(multipliers, vec3f(1.0)));
}
