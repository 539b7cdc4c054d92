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

fn is_first_chunk() -> bool {
    return args.flags != 0u;
}

// Adds to one output's sums in the weight block `at`. The first sums of the first chunk replace
// what was there.
fn add_output_partials(at: u32, output: u32, sums: vec4f, is_first: bool) {
    scratch[at + output] = sums + select(scratch[at + output], vec4f(0.0), is_first && is_first_chunk());
}

// The same, for one input's sums.
fn add_input_partials(at: u32, input: u32, sums: vec4f, is_first: bool) {
    for (var output = 0u; output < 4u; output++) {
        let earlier = select(scratch[at + output][input], 0.0, is_first && is_first_chunk());
        scratch[at + output][input] = sums[output] + earlier;
    }
}
