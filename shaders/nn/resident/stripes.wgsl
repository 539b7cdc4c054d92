// Networks whose weights stay resident in variables. The passes are generated.
//
// The workgroup is one subgroup, and its invocations call those passes together, each with a sample
// of its own. A layer's units are dealt out in stripes: invocation `local` works on unit
// `stripe * GROUP + local` of every sample, and hears the others' values by broadcast.
#import nn/weights

struct Layer {
    // These are in blocks.
    inputs: u32,
    outputs: u32,
    // These are in vec4s from the network's start.
    weights_at: u32,
    biases_at: u32,
}

var<private> stripe_place: u32;

// Every invocation gets the same bits.
fn stripe_sum(value: vec4f) -> vec4f {
    var sum = value;
    for (var distance = 1u; distance < GROUP; distance *= 2u) {
        sum += subgroupShuffleXor(sum, distance);
    }
    return sum;
}

fn any_together(flag: bool) -> bool {
    return stripe_sum(vec4f(f32(flag))).x > 0.0;
}

// Transposes eight numbers of each invocation: it gets its own place's from each of them.
fn exchanged(own: mat2x4f) -> mat2x4f {
    let is_high = (vec3u(stripe_place) & vec3u(4u, 2u, 1u)) != vec3u(0u);
    let halves = swapped(own[0], own[1], is_high.x, 4u);
    let pairs = swapped(vec4f(halves[0].xy, halves[1].xy), vec4f(halves[0].zw, halves[1].zw), is_high.y, 2u);
    let ones = swapped(vec4f(pairs[0].xz, pairs[1].xz), vec4f(pairs[0].yw, pairs[1].yw), is_high.z, 1u);
    return mat2x4f(ones[0].x, ones[1].x, ones[0].z, ones[1].z, ones[0].y, ones[1].y, ones[0].w, ones[1].w);
}

// Of two invocations at this distance, the low one's `high` and the high one's `low` change places.
fn swapped(low: vec4f, high: vec4f, is_high: bool, distance: u32) -> mat2x4f {
    let theirs = subgroupShuffleXor(select(high, low, is_high), distance);
    return mat2x4f(select(low, theirs, is_high), select(theirs, high, is_high));
}

fn unit_of(stripe: u32) -> u32 {
    return stripe * GROUP + stripe_place;
}

fn weight_block_at(layer: Layer, output_block: u32, input_block: u32) -> u32 {
    return layer.weights_at + 4u * (output_block * layer.inputs + input_block);
}

// The `k`-th weights that an invocation holds by output: for each of its outputs, each block of inputs.
// Units past a layer's end have weights of zero.
fn weights_by_output(network: u32, layer: Layer, k: u32) -> vec4f {
    let unit = unit_of(k / layer.inputs);
    if unit >= 4u * layer.outputs {
        return vec4f(0.0);
    }
    return weights[network + weight_block_at(layer, unit / 4u, k % layer.inputs) + unit % 4u];
}

// The `k`-th weights that an invocation holds by input: for each of its inputs, each block of outputs.
fn weights_by_input(network: u32, layer: Layer, k: u32) -> vec4f {
    let unit = unit_of(k / layer.outputs);
    if unit >= 4u * layer.inputs {
        return vec4f(0.0);
    }
    return weights_on_input(network + weight_block_at(layer, k % layer.outputs, unit / 4u), unit % 4u);
}

fn bias_of(network: u32, layer: Layer, stripe: u32) -> f32 {
    let unit = unit_of(stripe);
    if unit >= 4u * layer.outputs {
        return 0.0;
    }
    return weights[network + layer.biases_at + unit / 4u][unit % 4u];
}
