// Sums the gradient of every weight over a chunk of samples, as inputs times derivatives.
// One invocation owns one tile of one layer, over one split of the rows. The x axis counts jobs, and
// the y axis the splits of each network.
#import nn/gradients nn/tiled/rows generated/layer_gradients
#reads runs activations
#writes gradients

// It takes every SPLITS-th row from `first`, so neighbouring splits read neighbouring rows.
struct Split {
    run: u32,
    network: u32,
    first: u32,
    // The chunk's number of rows.
    end: u32,
    partials: u32,
}

// Neighbouring invocations take neighbouring tiles of a layer's wide side. They all read the same
// blocks of its other side, which a software adapter then loads only once.
fn invoke(run: u32, group: vec2u, local: u32) {
    let network = group.y % args.networks;
    let number = group.y / args.networks * SPLITS_ACROSS + select(0u, local / TILES_ACROSS, SPLITS_ACROSS > 1u);
    if number >= SPLITS || runs[run].status != TRAINING {
        return;
    }
    let split = Split(run, network, number, (chunk_size(run) + 3u) / 4u, partials_at(run, number, network));
    if group.x < LAYER_JOBS {
        layer_gradient(group.x, local % TILES_ACROSS, split);
    } else {
        sum_over_samples((group.x - LAYER_JOBS) * TILES_ACROSS + local % TILES_ACROSS, split);
    }
}

// The head's biases, and all that follows them in a network's slots, need only the sum of one block.
fn sum_over_samples(block: u32, split: Split) {
    if block >= ROW_SIZE - ROW_HEAD_DERIVATIVES {
        return;
    }
    var sum = vec4f(0.0);
    for (var row = split.first; row < split.end; row += SPLITS) {
        sum += vec4f(1.0) * block_of(split_row_at(split, row), ROW_HEAD_DERIVATIVES + block);
    }
    add_output_partials(split.partials + LOG_STD_AT - HEAD_BLOCKS + block, 0u, sum, true);
}

// Past the chunk's end it repeats the last.
fn split_row_at(split: Split, row: u32) -> u32 {
    return row_at(split.run, split.network, min(row, max(split.end, 1u) - 1u));
}

// A block of a row, with a column for each sample. Zero past the chunk's end.
fn by_sample(split: Split, row: u32, block: u32) -> mat4x4f {
    return f32(row < split.end) * transpose(block_of(split_row_at(split, row), block));
}
