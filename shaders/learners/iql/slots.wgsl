// What `q_values.wgsl` finds for IQL. Slots 0 and 1 are the values of the state and of the next. Slots 2 and 3 are the
// target critics' values of the action that was taken. No action is valued that was not.

fn valuer(slot: u32) -> u32 {
    return select(VALUE, TARGET1 + slot % 2u, slot >= 2u);
}

fn has_slopes(slot: u32) -> bool {
    return false;
}

// The value network's weights on the action are padding, so it takes no notice of that.
fn valued(sample: u32, slot: u32) -> Inputs {
    if slot == 1u {
        return minibatch[sample].next;
    }
    return minibatch[sample].taken;
}

// The squared advantage.
fn size_of(values: array<f32, 4>) -> f32 {
    let advantage = min(values[2], values[3]) - values[0];
    return advantage * advantage;
}
