// What the losses of an actor and its twin critics share. Every vec4 here runs over the four samples `s`.
#import generated/backpropagation
#reads minibatch

fn sample_at(run: u32, place: u32) -> u32 {
    return run * args.size + place;
}

// Networks 1 and 2 are the critics, and no other sees the action.
fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f {
    let shown = select(units_below(block, OBSERVATIONS), vec4f(1.0), network == 1u || network == 2u);
    return shown * minibatch[sample].taken[block];
}

// What `q_values.wgsl` found for a slot.
fn q_value(s: vec4u, slot: u32) -> vec4f {
    return vec4f(minibatch[s.x].values[slot], minibatch[s.y].values[slot], minibatch[s.z].values[slot], minibatch[s.w].values[slot]);
}

// The derivative of a critic's value by one control of the fresh action.
fn q_slope(s: vec4u, critic: u32, control: u32) -> vec4f {
    let block = critic * INPUT_BLOCKS + (OBSERVATIONS + control) / 4u;
    let unit = (OBSERVATIONS + control) % 4u;
    return vec4f(minibatch[s.x].slopes[block][unit], minibatch[s.y].slopes[block][unit], minibatch[s.z].slopes[block][unit], minibatch[s.w].slopes[block][unit]);
}

fn mean_size(s: vec4u) -> f32 {
    return minibatch[s.x].mean_size;
}

fn outcomes_of(s: vec4u) -> mat4x4f {
    return by_unit(minibatch[s.x].outcome, minibatch[s.y].outcome, minibatch[s.z].outcome, minibatch[s.w].outcome);
}

// The next state is worth the lower of the targets' values, less `costs` times the next action's log probability and
// its distance from the logged one.
fn critic_loss(run: u32, s: vec4u, value: vec4f, costs: vec2f) -> Derivatives {
    let outcomes = outcomes_of(s);
    return bellman_loss(run, s, value, min(q_value(s, 2u), q_value(s, 3u)) - costs.x * outcomes[2] - costs.y * outcomes[3]);
}

// Half the squared error, where the next state is worth `future`. Statistics: the squared error, and the value.
fn bellman_loss(run: u32, s: vec4u, value: vec4f, future: vec4f) -> Derivatives {
    let outcomes = outcomes_of(s);
    let error = value - outcomes[0] - settings[run].gamma * outcomes[1] * future;
    var found = Derivatives();
    found.head[0][0] = error;
    found.statistics = mat4x4f(error * error, value, vec4f(0.0), vec4f(0.0));
    return found;
}
