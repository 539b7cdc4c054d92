// PPO's loss. Every vec4 here runs over the four samples `s`.
#import learners/policy_gradient/clipped learners/ppo/advantages
#reads advantage_moments

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    let moments = advantage_moments[moments_at(run, minibatch_index())];
    if network == CRITIC {
        return value_loss(run, s, head, moments.z);
    }
    var advantage = vec4f(actors_advantage(run, s.x), actors_advantage(run, s.y), actors_advantage(run, s.z), actors_advantage(run, s.w));
    if settings[run].normalize_advantages != 0u {
        advantage = (advantage - moments.x) / (moments.y + 1e-8);
    }
    return policy_loss(run, s, head, advantage);
}

// A column for the reward, and one for each cost.
fn by_kind(a: Rewards, b: Rewards, c: Rewards, d: Rewards) -> mat4x4f {
    return by_unit(widened(a), widened(b), widened(c), widened(d));
}

// Statistics, of the reward alone: the squared error; then, for the explained variance, the return
// about a pivot, its square, and the squared advantage about its mean.
fn value_loss(run: u32, s: vec4u, head: HeadBlocks, mean_advantage: f32) -> Derivatives {
    let advantages = by_kind(rollout[s.x].advantage, rollout[s.y].advantage, rollout[s.z].advantage, rollout[s.w].advantage);
    let returns = by_kind(rollout[s.x].value, rollout[s.y].value, rollout[s.z].value, rollout[s.w].value) + advantages;
    var errors = HeadBlocks();
    errors[0] = head[0] - returns;
    let error = split_errors(s, head, returns[0], &errors);
    let offset = returns[0] - widened(rollout[run * SAMPLES].value).x;
    let surprise = advantages[0] - mean_advantage;

    var found = Derivatives();
    for (var output = 0u; output < max(VALUED_TERMS, 1u) + CONSTRAINTS; output++) {
        found.head[output / 4u][output % 4u] = 2.0 * settings[run].value_coef * errors[output / 4u][output % 4u];
    }
    found.statistics = mat4x4f(error * error, offset, offset * offset, surprise * surprise);
    return found;
}
