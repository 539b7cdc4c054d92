// What the tiled passes keep for a chunk of samples.
//
// A row is four samples. Its blocks are the input, each layer's output, and the loss's derivatives. A hidden
// state starts out where the first layer's outputs will be.
//
// `activations` is [run][network][band][block][unit][row of the band]. A GPU has 32 rows in a band, so
// that neighbouring invocations use neighbouring addresses. Tiles on a software adapter have one.
#import nn/weights

fn row_at(run: u32, network: u32, row: u32) -> u32 {
    let band = run * BANDS + network * CHUNK_BANDS + row / BAND_ROWS;
    return band * 4u * ROW_SIZE * BAND_ROWS + row % BAND_ROWS;
}

// Where the row at `row` keeps one unit's four samples.
fn unit_at(row: u32, block: u32, unit: u32) -> u32 {
    return row + (4u * block + unit) * BAND_ROWS;
}

fn block_of(row: u32, block: u32) -> mat4x4f {
    return mat4x4f(
        activations[unit_at(row, block, 0u)],
        activations[unit_at(row, block, 1u)],
        activations[unit_at(row, block, 2u)],
        activations[unit_at(row, block, 3u)],
    );
}

fn set_block(row: u32, block: u32, value: mat4x4f) {
    activations[unit_at(row, block, 0u)] = value[0];
    activations[unit_at(row, block, 1u)] = value[1];
    activations[unit_at(row, block, 2u)] = value[2];
    activations[unit_at(row, block, 3u)] = value[3];
}

// The places of a row's samples among the dispatch's `count`. Past their end they repeat the last.
fn row_places(row: u32, count: u32) -> vec4u {
    return args.first + min(4u * row + vec4u(0u, 1u, 2u, 3u), vec4u(count - 1u));
}
