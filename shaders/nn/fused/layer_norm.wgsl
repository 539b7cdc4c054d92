// LayerNorm between a hidden layer's sums and its activation. Each sample's owner does all of it.
//
// The way forward leaves what the way back needs where that will put its results: the normalised values in
// place of the scales' derivatives, and the inverse deviation in the first shifts'.
#import nn/fused/block

struct Norm {
    width: u32,
    blocks: u32,
    // The layer's outputs, in blocks from a row's start.
    outputs_at: u32,
    // Its scales and then its shifts, in blocks among those of all LayerNorms.
    at: u32,
}

const HELD_NORMS_AT = HEAD_AT + 2u * HEAD_BLOCKS;

// Padding has a sum, a scale and a shift of zero.
fn normalize_sample(network: u32, norm: Norm) {
    let sums = invocation * ROW_STRIDE + norm.outputs_at;
    let normals = invocation * ROW_STRIDE + HELD_NORMS_AT + norm.at;
    var total = vec4f(0.0);
    for (var j = 0u; j < norm.blocks; j++) {
        total += held[sums + j];
    }
    let mean = dot(total, vec4f(1.0)) / f32(norm.width);
    var squares = 0.0;
    for (var j = 0u; j < norm.blocks; j++) {
        let offset = (held[sums + j] - mean) * units_below(j, norm.width);
        held[sums + j] = offset;
        squares += dot(offset, offset);
    }
    let shrink = inverseSqrt(squares / f32(norm.width) + NORM_EPSILON);
    held[normals + norm.blocks] = vec4f(shrink);
    for (var j = 0u; j < norm.blocks; j++) {
        let at = network + NORM_AT + norm.at + j;
        let offset = held[sums + j];
        held[normals + j] = offset * shrink;
        held[sums + j] = activate(weights[at] * offset * shrink + weights[at + norm.blocks]);
    }
}

// From the derivatives by what the activation was given to those by the layer's sums, in place.
fn normalize_sample_backward(network: u32, norm: Norm) {
    let sums = invocation * ROW_STRIDE + norm.outputs_at;
    let normals = invocation * ROW_STRIDE + HELD_NORMS_AT + norm.at;
    let scales = network + NORM_AT + norm.at;
    let shrink = held[normals + norm.blocks].x;
    var totals = vec2f(0.0);
    for (var j = 0u; j < norm.blocks; j++) {
        let by_normal = weights[scales + j] * held[sums + j];
        totals += vec2f(dot(by_normal, vec4f(1.0)), dot(by_normal, held[normals + j]));
    }
    for (var j = 0u; j < norm.blocks; j++) {
        let given = held[sums + j];
        let normal = held[normals + j];
        held[normals + j] = given * normal;
        held[normals + norm.blocks + j] = given;
        let common_part = (totals.x + normal * totals.y) / f32(norm.width);
        held[sums + j] = shrink * (weights[scales + j] * given - common_part) * units_below(j, norm.width);
    }
}
