// SAC's losses. Every vec4 here runs over the four samples `s`.
#import learners/off_policy/losses learners/sac/policy

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    if network == ACTOR {
        return actor_loss(run, s, head);
    }
    return critic_loss(run, s, head[0][0], vec2f(temperature(run), 0.0));
}

// The temperature times the fresh action's log probability, less the lower of its two values.
// Statistics: that, the entropy and the temperature.
fn actor_loss(run: u32, s: vec4u, outputs: HeadBlocks) -> Derivatives {
    var head = outputs;
    let alpha = temperature(run);
    let first = q_value(s, 0u);
    let second = q_value(s, 1u);
    var log_prob = vec4f(0.0);
    var found = Derivatives();
    for (var control = 0u; control < OUTPUTS; control++) {
        let spread = OUTPUTS + control;
        let raw_log_std = head[spread / 4u][spread % 4u];
        let noise = noise_of(s, control);
        let fresh = squashed(head[control / 4u][control % 4u], raw_log_std, noise);
        log_prob += fresh.log_prob;

        let slope = select(q_slope(s, 1u, control), q_slope(s, 0u, control), first <= second);
        let room = max(1.0 - fresh.action * fresh.action, vec4f(0.0));
        let by_mean = room * (2.0 * alpha * fresh.action / (room + SQUASH_FLOOR) - slope);
        let is_free = raw_log_std == clamp(raw_log_std, vec4f(LOG_STD_RANGE.x), vec4f(LOG_STD_RANGE.y));
        found.head[control / 4u][control % 4u] = by_mean;
        found.head[spread / 4u][spread % 4u] = vec4f(is_free) * (by_mean * fresh.deviation * noise - alpha);
    }
    // The temperature's logarithm rises while the entropy is under its target.
    found.log_std[0][0] = -log_prob - f32(OUTPUTS) * settings[run].target_entropy;
    found.statistics = mat4x4f(alpha * log_prob - min(first, second), -log_prob, vec4f(alpha), vec4f(0.0));
    return found;
}

fn noise_of(s: vec4u, control: u32) -> vec4f {
    let block = control / 4u;
    let unit = control % 4u;
    return vec4f(minibatch[s.x].noise[block][unit], minibatch[s.y].noise[block][unit], minibatch[s.z].noise[block][unit], minibatch[s.w].noise[block][unit]);
}
