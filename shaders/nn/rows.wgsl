// What the tiled passes keep for a chunk of samples.
//
// `activations` is [run][network][row][block], and a row is four samples. Its blocks are the
// input, each layer's output, the loss's derivative by each layer's output before activation, its
// derivative by the log deviations, and one block of the learner's statistics.

const HEAD_DERIVATIVE_AT = ROW_BLOCKS - 1u - 2u * HEAD_BLOCKS;
const LOG_STD_DERIVATIVE_AT = ROW_BLOCKS - 1u - HEAD_BLOCKS;
const STATISTICS_AT = ROW_BLOCKS - 1u;

@group(0) @binding(7) var<storage, read_write> activations: array<mat4x4f>;

fn row_at(run: u32, network: u32, row: u32) -> u32 {
    return ((run * 2u + network) * CHUNK_ROWS + row) * ROW_BLOCKS;
}

// The places of a row's samples within the dispatch's range. Past its end they repeat the last.
fn row_places(row: u32) -> vec4u {
    return args.first + min(4u * row + vec4u(0u, 1u, 2u, 3u), vec4u(args.count - 1u));
}

// A weight block's row: what its four outputs take from one input.
fn weights_on_input(at: u32, input: u32) -> vec4f {
    return vec4f(weights[at][input], weights[at + 1u][input], weights[at + 2u][input], weights[at + 3u][input]);
}

// `at`, made to depend on all of `value`. A software adapter then finishes the four sums side by
// side. Left alone it computes each only as it is stored, in one slow chain.
fn after(value: vec4f, at: u32) -> u32 {
    let bits = bitcast<vec4u>(value);
    return at + ((bits.x | bits.y | bits.z | bits.w) & args.zero);
}
