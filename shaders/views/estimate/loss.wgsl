// Half the squared error from the reward and the target's discounted value. A sample is a place of the minibatch.
#import generated/backpropagation views/estimate/drawn
#reads values

fn sample_at(run: u32, place: u32) -> u32 {
    return place;
}

fn input_block(run: u32, network: u32, sample: u32, block: u32) -> vec4f {
    return fitted[drawn_row(run, sample)].taken[block];
}

// Gives the target, and the sample's weight. No return lies outside `bounds`, so keeping to them stops a runaway.
fn aim_of(run: u32, sample: u32) -> vec2f {
    let row = drawn_row(run, sample);
    let future = clamp(values[run * VALUED + sample].value, settings[run].bounds.x, settings[run].bounds.y);
    return vec2f(fitted[row].reward + fitted[row].discount * future, weight_of(run, row));
}

fn differentiate(run: u32, network: u32, s: vec4u, head: HeadBlocks) -> Derivatives {
    let aims = transpose(mat4x2f(aim_of(run, s.x), aim_of(run, s.y), aim_of(run, s.z), aim_of(run, s.w)));
    var found = Derivatives();
    found.head[0][0] = aims[1] * (head[0][0] - aims[0]);
    return found;
}
