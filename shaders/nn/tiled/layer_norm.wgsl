// LayerNorm between a hidden layer's sums and its activation, for a row's four samples.
//
// The way forward leaves what the way back needs where that will put its results: each unit's
// normalised value in place of its scale's derivative, and the inverse deviation in the first shift's.
#import nn/tiled/rows

struct Norm {
    width: u32,
    // These are in blocks from a row's start.
    outputs_at: u32,
    derivatives_at: u32,
    // Its scales and then its shifts, in blocks among those of all LayerNorms.
    at: u32,
}

fn shifts_at(norm: Norm) -> u32 {
    return norm.at + (norm.width + 3u) / 4u;
}

fn numbered_unit_at(row: u32, block: u32, unit: u32) -> u32 {
    return unit_at(row, block + unit / 4u, unit % 4u);
}

fn norm_weight(network: u32, at: u32, unit: u32) -> f32 {
    return weights[network + NORM_AT + at + unit / 4u][unit % 4u];
}

// From a layer's sums to its outputs, in place.
fn normalize_row(network: u32, row: u32, norm: Norm) {
    var mean = vec4f(0.0);
    for (var unit = 0u; unit < rolled(norm.width); unit++) {
        mean += activations[numbered_unit_at(row, norm.outputs_at, unit)];
    }
    mean /= f32(norm.width);
    var squares = vec4f(0.0);
    for (var unit = 0u; unit < rolled(norm.width); unit++) {
        let offset = activations[numbered_unit_at(row, norm.outputs_at, unit)] - mean;
        squares += offset * offset;
    }
    let shrink = inverseSqrt(squares / f32(norm.width) + NORM_EPSILON);
    activations[unit_at(row, ROW_NORM_DERIVATIVES + shifts_at(norm), 0u)] = shrink;
    for (var unit = 0u; unit < rolled(norm.width); unit++) {
        let at = numbered_unit_at(row, norm.outputs_at, unit);
        let normal = (activations[at] - mean) * shrink;
        activations[numbered_unit_at(row, ROW_NORM_DERIVATIVES + norm.at, unit)] = normal;
        let scale = norm_weight(network, norm.at, unit);
        activations[at] = activate(scale * normal + norm_weight(network, shifts_at(norm), unit));
    }
}

// From the derivatives by what the activation was given to those by the layer's sums, in place.
fn normalize_row_backward(network: u32, row: u32, norm: Norm) {
    let shrink = activations[unit_at(row, ROW_NORM_DERIVATIVES + shifts_at(norm), 0u)];
    var mean = vec4f(0.0);
    var along = vec4f(0.0);
    for (var unit = 0u; unit < rolled(norm.width); unit++) {
        let by_normal = norm_weight(network, norm.at, unit) * activations[numbered_unit_at(row, norm.derivatives_at, unit)];
        mean += by_normal;
        along += by_normal * activations[numbered_unit_at(row, ROW_NORM_DERIVATIVES + norm.at, unit)];
    }
    for (var unit = 0u; unit < rolled(norm.width); unit++) {
        let at = numbered_unit_at(row, norm.derivatives_at, unit);
        let scale_at = numbered_unit_at(row, ROW_NORM_DERIVATIVES + norm.at, unit);
        let given = activations[at];
        let normal = activations[scale_at];
        activations[scale_at] = given * normal;
        activations[numbered_unit_at(row, ROW_NORM_DERIVATIVES + shifts_at(norm), unit)] = given;
        let by_normal = norm_weight(network, norm.at, unit) * given;
        activations[at] = shrink * (by_normal - (mean + normal * along) / f32(norm.width));
    }
}
