// A policy that makes the drawn actions likely, each by its weight. Every vec4 here runs over the four samples `s`.
#import learners/off_policy/losses nn/distributions

fn actions_of(s: vec4u, output: u32) -> vec4f {
    let block = min(output / 4u, ACTION_BLOCKS - 1u);
    let unit = output % 4u;
    return vec4f(minibatch[s.x].action[block][unit], minibatch[s.y].action[block][unit], minibatch[s.z].action[block][unit], minibatch[s.w].action[block][unit]);
}

// A log does not say which choices were allowed. The policy is kept to those when it acts.
fn allowed_of(s: vec4u) -> vec4u {
    return vec4u(EVERY_CHOICE);
}

// Statistics: the loss, the entropy, and whether the likeliest choice is the drawn one, or else the mean squared
// distance of the controls from the drawn ones.
fn likelihood_loss(run: u32, s: vec4u, outputs: HeadBlocks, weight: vec4f) -> Derivatives {
    var head = outputs;
    var found = Derivatives();
    var policy = Policy();
    var closeness = vec4f(0.0);
    if DISCRETE {
        policy = categorical(s, head);
        var top = head[0][0];
        var likeliest = vec4f(0.0);
        for (var choice = 1u; choice < OUTPUTS; choice++) {
            likeliest = select(likeliest, vec4f(f32(choice)), head[choice / 4u][choice % 4u] > top);
            top = max(top, head[choice / 4u][choice % 4u]);
        }
        closeness = vec4f(likeliest == actions_of(s, 0u));
    } else {
        policy = gaussian(run, s, head);
        for (var control = 0u; control < OUTPUTS; control++) {
            let apart = head[control / 4u][control % 4u] - actions_of(s, control);
            closeness += apart * apart / f32(OUTPUTS);
        }
    }
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        found.head[block] = scaled(policy.log_prob_by_head[block], -weight);
        found.log_std[block] = scaled(policy.second_slope[block], -f32(!DISCRETE) * weight);
    }
    found.statistics = mat4x4f(-weight * policy.log_prob, policy.entropy, closeness, vec4f(0.0));
    return found;
}
