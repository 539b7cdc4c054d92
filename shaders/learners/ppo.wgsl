// PPO's loss. Every vec4 here runs over the four samples `s`. `args.index` is the minibatch's number
// in its epoch.

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    let advantage = vec4f(rollout[s.x].advantage, rollout[s.y].advantage, rollout[s.z].advantage, rollout[s.w].advantage);
    if network == CRITIC {
        return value_loss(run, s, head[0][0], advantage);
    }
    return policy_loss(run, s, head, advantage);
}

// Statistics: the squared error; then, for the explained variance, the return about a pivot, its
// square, and the squared advantage about its mean.
fn value_loss(run: u32, s: vec4u, value: vec4f, advantage: vec4f) -> Derivatives {
    let old_value = vec4f(rollout[s.x].value, rollout[s.y].value, rollout[s.z].value, rollout[s.w].value);
    let returns = old_value + advantage;
    let error = value - returns;
    let offset = returns - rollout[run * SAMPLES].value;
    let surprise = advantage - scratch[learner_scratch_at(run) + args.index].x;

    var found = Derivatives();
    found.head[0][0] = 2.0 * settings[run].value_coef * error;
    found.statistics = mat4x4f(error * error, offset, offset * offset, surprise * surprise);
    return found;
}

// Statistics: the clipped loss, the entropy, the approximate KL divergence and whether it clipped.
fn policy_loss(run: u32, s: vec4u, head: HeadBlocks, raw_advantage: vec4f) -> Derivatives {
    var advantage = raw_advantage;
    if settings[run].normalize_advantages != 0u {
        let moments = scratch[learner_scratch_at(run) + args.index];
        advantage = (advantage - moments.x) / (moments.y + 1e-8);
    }
    var policy = Policy();
    if DISCRETE {
        policy = categorical(s, head);
    } else {
        policy = gaussian(run, s, head);
    }

    let old_log_prob = vec4f(rollout[s.x].log_prob, rollout[s.y].log_prob, rollout[s.z].log_prob, rollout[s.w].log_prob);
    // The cap only keeps the ratio's square finite.
    let log_ratio = min(policy.log_prob - old_log_prob, vec4f(30.0));
    let ratio = exp(log_ratio);
    let clip = settings[run].clip;
    let free = ratio * advantage;
    let clipped = clamp(ratio, vec4f(1.0 - clip), vec4f(1.0 + clip)) * advantage;
    let by_log_prob = select(vec4f(0.0), -free, free <= clipped);
    let by_entropy = -settings[run].entropy_coef;

    var found = Derivatives();
    for (var output = 0u; output < OUTPUTS; output++) {
        let block = output / 4u;
        let unit = output % 4u;
        let log_prob_slope = policy.log_prob_by_head[block][unit];
        if DISCRETE {
            found.head[block][unit] = by_log_prob * log_prob_slope + by_entropy * policy.second_slope[block][unit];
        } else {
            let mean = head[block][unit];
            let overshoot = mean - clamp(mean, vec4f(-1.0), vec4f(1.0));
            found.head[block][unit] = by_log_prob * log_prob_slope + 2.0 * settings[run].bounds_coef * overshoot;
            let is_learned = f32(settings[run].min_log_std < settings[run].max_log_std);
            found.log_std[block][unit] = is_learned * (by_log_prob * policy.second_slope[block][unit] + by_entropy);
        }
    }
    let was_clipped = vec4f(abs(ratio - 1.0) > vec4f(clip));
    found.statistics = mat4x4f(-min(free, clipped), policy.entropy, ratio - 1.0 - log_ratio, was_clipped);
    return found;
}

struct Policy {
    log_prob: vec4f,
    entropy: vec4f,
    log_prob_by_head: HeadBlocks,
    // Categorical: the entropy's derivative by each logit.
    // Gaussian: the log probability's derivative by each log deviation.
    second_slope: HeadBlocks,
}

fn actions_of(s: vec4u, output: u32) -> vec4f {
    let block = min(output / 4u, ACTION_BLOCKS - 1u);
    return vec4f(
        rollout[s.x].action[block][output % 4u],
        rollout[s.y].action[block][output % 4u],
        rollout[s.z].action[block][output % 4u],
        rollout[s.w].action[block][output % 4u],
    );
}

fn categorical(s: vec4u, logits: HeadBlocks) -> Policy {
    var top = logits[0][0];
    for (var choice = 1u; choice < OUTPUTS; choice++) {
        top = max(top, logits[choice / 4u][choice % 4u]);
    }
    var total = vec4f(0.0);
    var weighted = vec4f(0.0);
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        let shifted = logits[choice / 4u][choice % 4u] - top;
        total += exp(shifted);
        weighted += exp(shifted) * shifted;
    }

    let taken = actions_of(s, 0u);
    var policy = Policy();
    policy.entropy = log(total) - weighted / total;
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        let log_prob = logits[choice / 4u][choice % 4u] - top - log(total);
        let is_taken = vec4f(taken == vec4f(f32(choice)));
        policy.log_prob += is_taken * log_prob;
        policy.log_prob_by_head[choice / 4u][choice % 4u] = is_taken - exp(log_prob);
        policy.second_slope[choice / 4u][choice % 4u] = -exp(log_prob) * (log_prob + policy.entropy);
    }
    return policy;
}

fn gaussian(run: u32, s: vec4u, means: HeadBlocks) -> Policy {
    var policy = Policy();
    for (var control = 0u; control < OUTPUTS; control++) {
        let log_deviation = log_std(run, control / 4u)[control % 4u];
        let noise = (actions_of(s, control) - means[control / 4u][control % 4u]) * exp(-log_deviation);
        policy.log_prob -= 0.5 * noise * noise + log_deviation + HALF_LOG_TAU;
        policy.entropy += 0.5 + HALF_LOG_TAU + log_deviation;
        policy.log_prob_by_head[control / 4u][control % 4u] = noise * exp(-log_deviation);
        policy.second_slope[control / 4u][control % 4u] = noise * noise - 1.0;
    }
    return policy;
}
