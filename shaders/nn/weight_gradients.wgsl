// Sums the gradient of every weight over a chunk of samples, as inputs times derivatives.
// One invocation owns one tile of one layer, over one split of the rows. The x axis counts jobs, and
// the y axis the splits of the actor and then of the critic. `args.index` is the chunk's number.

// Neighbouring invocations take neighbouring tiles of a layer's wide side. They all read the same
// blocks of its other side, which a software adapter then loads only once.
@compute @workgroup_size(TILES_ACROSS, SPLITS_ACROSS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let at = group + args.origin;
    let run = at.z;
    let network = at.y % 2u;
    let split = at.y / 2u * SPLITS_ACROSS + select(0u, local.y, SPLITS_ACROSS > 1u);
    if split >= SPLITS || runs[run].status != TRAINING {
        return;
    }
    let rows = (args.count + 3u) / 4u;
    let first = row_at(run, network, split * SPLIT_ROWS);
    let end = row_at(run, network, min((split + 1u) * SPLIT_ROWS, rows));
    let partials = partials_at(run, split, network);
    if at.x < LAYER_JOBS {
        layer_gradient(at.x, local.x, first, end, partials);
    } else {
        sum_over_samples((at.x - LAYER_JOBS) * TILES_ACROSS + local.x, first, end, partials);
    }
}

// The head's biases, the log deviations and the statistics need only the sum of one block.
fn sum_over_samples(block: u32, first: u32, end: u32, partials: u32) {
    if block >= ROW_BLOCKS - HEAD_DERIVATIVE_AT {
        return;
    }
    var sum = vec4f(0.0);
    for (var row = first; row < end; row += ROW_BLOCKS) {
        sum += vec4f(1.0) * activations[row + HEAD_DERIVATIVE_AT + block];
    }
    add_output_partials(partials + LOG_STD_AT - HEAD_BLOCKS + block, 0u, sum, true);
}

// A block of a row, with a column for each sample. Zero past the split's end.
fn by_sample(row: u32, end: u32, block: u32) -> mat4x4f {
    return f32(row < end) * transpose(activations[min(row, end - ROW_BLOCKS) + block]);
}

// Adds to one output's sums in the weight block `at`. The first sums of the first chunk replace
// what was there.
fn add_output_partials(at: u32, output: u32, sums: vec4f, is_first: bool) {
    scratch[at + output] = sums + select(scratch[at + output], vec4f(0.0), is_first && args.index == 0u);
}

// The same, for one input's sums.
fn add_input_partials(at: u32, input: u32, sums: vec4f, is_first: bool) {
    for (var output = 0u; output < 4u; output++) {
        let earlier = select(scratch[at + output][input], 0.0, is_first && args.index == 0u);
        scratch[at + output][input] = sums[output] + earlier;
    }
}
