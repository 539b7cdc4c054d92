// What the losses of an actor and its twin critics share. Every vec4 here runs over the four samples `s`.
#import generated/backpropagation
#reads minibatch

fn sample_at(run: u32, place: u32) -> u32 {
    return run * args.size + place;
}

fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f {
    let shown = select(vec4f(1.0), units_below(block, OBSERVATIONS), network == ACTOR);
    return shown * minibatch[sample].taken[block];
}

// Critics 0 and 1 have valued the fresh action, and their targets 2 and 3 the next.
fn q_value(s: vec4u, critic: u32) -> vec4f {
    return vec4f(minibatch[s.x].values[critic], minibatch[s.y].values[critic], minibatch[s.z].values[critic], minibatch[s.w].values[critic]);
}

// The derivative of a critic's value by one control of the fresh action.
fn q_slope(s: vec4u, critic: u32, control: u32) -> vec4f {
    let block = critic * INPUT_BLOCKS + (OBSERVATIONS + control) / 4u;
    let unit = (OBSERVATIONS + control) % 4u;
    return vec4f(minibatch[s.x].slopes[block][unit], minibatch[s.y].slopes[block][unit], minibatch[s.z].slopes[block][unit], minibatch[s.w].slopes[block][unit]);
}

// Half the squared error from the lower of the targets' values, plus `entropy_weight` times the next action's
// surprise. Statistics: the squared error, and the value.
fn critic_loss(run: u32, s: vec4u, value: vec4f, entropy_weight: f32) -> Derivatives {
    let outcomes = by_unit(minibatch[s.x].outcome, minibatch[s.y].outcome, minibatch[s.z].outcome, minibatch[s.w].outcome);
    let future = min(q_value(s, 2u), q_value(s, 3u)) - entropy_weight * outcomes[2];
    let error = value - outcomes[0] - settings[run].gamma * outcomes[1] * future;
    var found = Derivatives();
    found.head[0][0] = error;
    found.statistics = mat4x4f(error * error, value, vec4f(0.0), vec4f(0.0));
    return found;
}
