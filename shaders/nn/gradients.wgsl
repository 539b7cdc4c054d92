// Where gradients are kept on their way to the optimiser.
//
// `scratch` is [run][partial sums as [split][network][slot], the gradient as [network][slot],
// its squared length by workgroup, the learner's own]. A network's slots are its weights and one
// more, for the learner's statistics. Networks count from the first of `args.networks`.

const SLOTS = NETWORK_SIZE + 1u;

fn partials_at(run: u32, split: u32, network: u32) -> u32 {
    return run * LEARNER_SCRATCH + (split * STEPPED + network) * SLOTS;
}

fn gradient_at(run: u32) -> u32 {
    return partials_at(run, SPLITS, 0u);
}

fn squares_at(run: u32) -> u32 {
    return gradient_at(run) + STEPPED * SLOTS;
}

fn learner_scratch_at(run: u32) -> u32 {
    return squares_at(run) + SLOT_GROUPS;
}

const FIRST_CHUNK = 1u;
// Only the run's `kept` samples have places, which are dealt out over the minibatches in turn.
const RAGGED = 2u;

fn is_first_chunk() -> bool {
    return (args.flags & FIRST_CHUNK) != 0u;
}

// How many of `samples` the minibatch `index` gets. The first ones take one more if they must.
fn dealt_to(index: u32, samples: u32) -> u32 {
    return (samples + MINIBATCHES - 1u - index) / MINIBATCHES;
}

// The first place of a rollout's minibatch.
fn minibatch_start(index: u32) -> u32 {
    return index * (HORIZON * LANES / MINIBATCHES) + min(index, HORIZON * LANES % MINIBATCHES);
}

// Of the minibatch `args.index`, which has room for `args.total`.
fn minibatch_size(run: u32) -> u32 {
    if EPISODIC && (args.flags & RAGGED) != 0u {
        return dealt_to(args.index, runs[run].kept);
    }
    return args.total;
}

// Of the chunk at `args.first`, which has room for `args.count`.
fn chunk_size(run: u32) -> u32 {
    if EPISODIC && (args.flags & RAGGED) != 0u {
        let before = args.first - minibatch_start(args.index);
        return min(max(minibatch_size(run), before) - before, args.count);
    }
    return args.count;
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
