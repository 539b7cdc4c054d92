// SAC's losses. Every vec4 here runs over the four samples `s`, as `drawn.wgsl` lays them out.

fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f {
    let shown = select(vec4f(1.0), units_below(block, OBSERVATIONS), network == ACTOR);
    return shown * scratch[sample + TAKEN_AT + block];
}

// One number of the blocks from `at`.
fn drawn(s: vec4u, at: u32, number: u32) -> vec4f {
    let place = s + at + number / 4u;
    let unit = number % 4u;
    return vec4f(scratch[place.x][unit], scratch[place.y][unit], scratch[place.z][unit], scratch[place.w][unit]);
}

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    if network == ACTOR {
        return actor_loss(run, s, head);
    }
    return critic_loss(run, s, head[0][0]);
}

// Half the squared error. Statistics: the squared error, and the value.
fn critic_loss(run: u32, s: vec4u, value: vec4f) -> Derivatives {
    let cautious = min(drawn(s, VALUES_AT + 2u, 0u), drawn(s, VALUES_AT + 3u, 0u));
    let future = cautious - temperature(run) * drawn(s, FACTS_AT, 2u);
    let error = value - drawn(s, FACTS_AT, 0u) - settings[run].gamma * drawn(s, FACTS_AT, 1u) * future;
    var found = Derivatives();
    found.head[0][0] = error;
    found.statistics = mat4x4f(error * error, value, vec4f(0.0), vec4f(0.0));
    return found;
}

// The temperature times the fresh action's log probability, less the lower of its two values.
// Statistics: that, the entropy and the temperature.
fn actor_loss(run: u32, s: vec4u, outputs: HeadBlocks) -> Derivatives {
    var head = outputs;
    let alpha = temperature(run);
    let first = drawn(s, VALUES_AT, 0u);
    let second = drawn(s, VALUES_AT + 1u, 0u);
    var log_prob = vec4f(0.0);
    var found = Derivatives();
    for (var control = 0u; control < OUTPUTS; control++) {
        let spread = OUTPUTS + control;
        let raw_log_std = head[spread / 4u][spread % 4u];
        let noise = drawn(s, NOISE_AT, control);
        let fresh = squashed(head[control / 4u][control % 4u], raw_log_std, noise);
        log_prob += fresh.log_prob;

        let input = OBSERVATIONS + control;
        let slope = select(drawn(s, SLOPES_AT + INPUT_BLOCKS, input), drawn(s, SLOPES_AT, input), first <= second);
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
