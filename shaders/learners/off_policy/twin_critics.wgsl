// What `q_values.wgsl` finds for an actor that follows twin critics. Slots 0 and 1 are the critics' values of the
// fresh action, with their slopes. Slots 2 and 3 are their targets' values of the next.

fn valuer(slot: u32) -> u32 {
    return select(CRITIC1, TARGET1, slot >= 2u) + slot % 2u;
}

fn has_slopes(slot: u32) -> bool {
    return slot < 2u;
}

fn valued(sample: u32, slot: u32) -> Inputs {
    if slot >= 2u {
        return minibatch[sample].next;
    }
    return minibatch[sample].fresh;
}
