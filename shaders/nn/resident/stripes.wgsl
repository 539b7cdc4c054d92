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
