// ReBRAC's actor raises the lower of the critics' values, and pays for its squared distance from the drawn action.
// Every vec4 here runs over the four samples `s`. Statistics: the loss, and that distance for each control.
#import learners/off_policy/losses

fn taken_control(s: vec4u, control: u32) -> vec4f {
    let block = (OBSERVATIONS + control) / 4u;
    let unit = (OBSERVATIONS + control) % 4u;
    return vec4f(minibatch[s.x].taken[block][unit], minibatch[s.y].taken[block][unit], minibatch[s.z].taken[block][unit], minibatch[s.w].taken[block][unit]);
}

fn differentiate(run: u32, network: u32, s: vec4u, outputs: HeadBlocks) -> Derivatives {
    var head = outputs;
    let penalty = settings[run].actor_penalty;
    let is_first = q_value(s, 0u) <= q_value(s, 1u);
    var distance = vec4f(0.0);
    var found = Derivatives();
    for (var control = 0u; control < OUTPUTS; control++) {
        let action = squash(head[control / 4u][control % 4u]);
        let apart = action - taken_control(s, control);
        let slope = select(q_slope(s, 1u, control), q_slope(s, 0u, control), is_first) / mean_size(s);
        found.head[control / 4u][control % 4u] = (1.0 - action * action) * (2.0 * penalty * apart - slope);
        distance += apart * apart;
    }
    let loss = penalty * distance - min(q_value(s, 0u), q_value(s, 1u)) / mean_size(s);
    found.statistics = mat4x4f(loss, distance / f32(OUTPUTS), vec4f(0.0), vec4f(0.0));
    return found;
}
