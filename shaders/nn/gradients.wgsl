// Where gradients are kept on their way to the optimiser.
//
// Partial sums are [split][network][slot], and their sum takes the first split's place. A network's slots
// are its weights and one more, for its loss's statistics. Networks count from `args.first_network`.

const SLOTS = NETWORK_SIZE + 1u;

fn partials_at(run: u32, split: u32, network: u32) -> u32 {
    return run * GRADIENTS_SIZE + GRADIENTS_PARTIALS + (split * STEPPED + network) * SLOTS;
}

fn is_first_chunk() -> bool {
    return args.first == args.start;
}

// Adds to one output's sums in the weight block `at`. The first sums of the first chunk replace
// what was there.
fn add_output_partials(at: u32, output: u32, sums: vec4f, is_first: bool) {
    gradients[at + output] = sums + select(gradients[at + output], vec4f(0.0), is_first && is_first_chunk());
}

// Adds to one input's sums in the weight block `at`.
fn add_input_partials(at: u32, input: u32, sums: vec4f, is_first: bool) {
    for (var output = 0u; output < 4u; output++) {
        let earlier = select(gradients[at + output][input], 0.0, is_first && is_first_chunk());
        gradients[at + output][input] = sums[output] + earlier;
    }
}
