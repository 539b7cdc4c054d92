// What the tiled passes keep for a chunk of samples.
//
// `activations` is [run][network][row][block], and a row is four samples. Its blocks are the
// input, each layer's output, the loss's derivative by each layer's output before activation, its
// derivative by the log deviations, and one block of the learner's statistics.

@group(0) @binding(7) var<storage, read_write> activations: array<mat4x4f>;

fn row_at(run: u32, network: u32, row: u32) -> u32 {
    return ((run * 2u + network) * CHUNK_ROWS + row) * ROW_BLOCKS;
}

// The places of a row's samples within the dispatch's range. Past its end they repeat the last.
fn row_places(row: u32) -> vec4u {
    return args.first + min(4u * row + vec4u(0u, 1u, 2u, 3u), vec4u(args.count - 1u));
}

fn bias_block(at: u32) -> mat4x4f {
    let bias = weights[at];
    return mat4x4f(bias.xxxx, bias.yyyy, bias.zzzz, bias.wwww);
}

fn activate_block(x: mat4x4f) -> mat4x4f {
    return mat4x4f(activate(x[0]), activate(x[1]), activate(x[2]), activate(x[3]));
}

// Carries a derivative back through the activation whose output is `y`.
fn before_activation(derivative: mat4x4f, y: mat4x4f) -> mat4x4f {
    return mat4x4f(
        derivative[0] * activation_slope(y[0]),
        derivative[1] * activation_slope(y[1]),
        derivative[2] * activation_slope(y[2]),
        derivative[3] * activation_slope(y[3]),
    );
}
