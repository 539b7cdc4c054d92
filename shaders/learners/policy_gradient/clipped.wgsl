// The clipped policy loss. Every vec4 here runs over the four samples `s`.
#import generated/backpropagation experience/rollout/minibatches nn/annealing nn/distributions

// For this many updates after the reward has become another, means are pulled back within their bounds.
const RECALLED_UPDATES = 32u;

// Statistics: the clipped loss, the entropy, the approximate KL divergence and whether it clipped.
fn policy_loss(run: u32, s: vec4u, head: HeadBlocks, advantage: vec4f) -> Derivatives {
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
    let held = clamp(ratio, vec4f(1.0 - settings[run].clip_low), vec4f(1.0 + settings[run].clip_high));
    let free = ratio * advantage;
    let clipped = held * advantage;
    var by_log_prob = select(vec4f(0.0), -free, free <= clipped);
    // This penalty is r ln r - r + 1 of the ratio r, whose mean is the KL divergence from the policy that played.
    by_log_prob += settings[run].mirror_coef * ratio * log_ratio;
    if ANCHORED && settings[run].kl_coef > 0.0 {
        let reference = vec4f(
            rollout[s.x].reference_log_prob,
            rollout[s.y].reference_log_prob,
            rollout[s.z].reference_log_prob,
            rollout[s.w].reference_log_prob,
        );
        // The penalty is r - 1 - ln r, with r the reference's chance over the policy's.
        by_log_prob += settings[run].kl_coef * (1.0 - exp(min(reference - policy.log_prob, vec4f(30.0))));
    }
    let by_entropy = -settings[run].entropy_coef * select(1.0, annealed(run), settings[run].anneals_entropy != 0u);

    // A mean far past its bounds gives the same action under any noise, so no new reward would reach it.
    let since = settings[run].explores_from;
    let is_exploring_again = since > 0u && args.update - since < RECALLED_UPDATES;
    let bounds_coef = max(settings[run].bounds_coef, f32(is_exploring_again));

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
            found.head[block][unit] = by_log_prob * log_prob_slope + 2.0 * bounds_coef * overshoot;
            let is_learned = f32(settings[run].min_log_std < settings[run].max_log_std);
            found.log_std[block][unit] = is_learned * (by_log_prob * policy.second_slope[block][unit] + by_entropy);
        }
    }
    let was_clipped = vec4f(held != ratio);
    found.statistics = mat4x4f(-min(free, clipped), policy.entropy, ratio - 1.0 - log_ratio, was_clipped);
    return found;
}
