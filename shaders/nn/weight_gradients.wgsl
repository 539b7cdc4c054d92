// Sums the gradient of every weight over a chunk of samples, as inputs times derivatives.
// One invocation owns one tile of one layer, over one split of the rows. The x axis counts jobs, and
// the y axis the splits of the actor and then of the critic. `args.index` is the chunk's number.

// Neighbouring invocations take neighbouring tiles of a layer's wider side. They all read the same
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

// Biases, log deviations and statistics need only the sum of one block.
fn sum_over_samples(block: u32, first: u32, end: u32, partials: u32) {
    if block >= SLOTS - BIASES_AT {
        return;
    }
    var sum = vec4f(0.0);
    for (var row = first; row < end; row += ROW_BLOCKS) {
        sum += vec4f(1.0) * activations[row + DERIVATIVES_AT + block];
    }
    add_partial(partials + BIASES_AT + block, sum);
}

fn add_partial(at: u32, value: vec4f) {
    if args.index == 0u {
        scratch[at] = value;
    } else {
        scratch[at] += value;
    }
}

fn add_partial_block(at: u32, block: mat4x4f) {
    add_partial(at, block[0]);
    add_partial(at + 1u, block[1]);
    add_partial(at + 2u, block[2]);
    add_partial(at + 3u, block[3]);
}
