// Where gradients are kept on their way to the optimiser.
//
// `scratch` is [run][partial sums as [split][network][slot], the gradient as [network][slot],
// its squared length by workgroup, the learner's own]. A network's slots are its weights and one
// more, for the learner's statistics.

const SLOTS = NETWORK_SIZE + 1u;

fn partials_at(run: u32, split: u32, network: u32) -> u32 {
    return run * LEARNER_SCRATCH + (split * 2u + network) * SLOTS;
}

fn gradient_at(run: u32) -> u32 {
    return partials_at(run, SPLITS, 0u);
}

fn squares_at(run: u32) -> u32 {
    return gradient_at(run) + 2u * SLOTS;
}

fn learner_scratch_at(run: u32) -> u32 {
    return squares_at(run) + SLOT_GROUPS;
}
