// Networks whose weights stay resident in variables. The passes are generated.
//
// The workgroup is one subgroup, and its invocations call those passes together. The first TOGETHER each
// bring a sample. A layer's units are dealt out in stripes: invocation `local` works on unit
// `stripe * GROUP + local` of every sample, and hears the others' values by broadcast.
#import nn/weights nn/lavapipe/slots nn/lavapipe/subgroup

struct Layer {
    // These are in blocks.
    inputs: u32,
    outputs: u32,
    // These are in vec4s from the network's start.
    weights_at: u32,
    biases_at: u32,
}

fn any_together(flag: bool) -> bool {
    return stripe_total(f32(flag)) > 0.0;
}

fn unit_of(stripe: u32) -> u32 {
    return stripe * GROUP + stripe_place;
}

// An invocation's column of a block of weights.
fn column_at(layer: Layer, output_block: u32, input_block: u32) -> u32 {
    return layer.weights_at + 4u * (output_block * layer.inputs + input_block) + stripe_place % 4u;
}

// The `k`-th weights that an invocation holds by output: for each of its outputs, each block of inputs.
// Units past a layer's end have weights of zero.
fn weights_by_output(network: u32, layer: Layer, k: u32) -> vec4f {
    let block = unit_of(k / layer.inputs) / 4u;
    let column = weight_slot(network + column_at(layer, min(block, layer.outputs - 1u), k % layer.inputs));
    return select(vec4f(0.0), column, block < layer.outputs);
}

// The `k`-th weights that an invocation holds by input: for each of its inputs, each block of outputs.
fn weights_by_input(network: u32, layer: Layer, k: u32) -> vec4f {
    let block = unit_of(k / layer.outputs) / 4u;
    let column = weight_slot(network + column_at(layer, k % layer.outputs, min(block, layer.inputs - 1u)));
    return transposed(select(vec4f(0.0), column, block < layer.inputs));
}

fn bias_of(network: u32, layer: Layer, stripe: u32) -> f32 {
    let unit = unit_of(stripe);
    if unit >= 4u * layer.outputs {
        return 0.0;
    }
    return weights[network + layer.biases_at + unit / 4u][unit % 4u];
}

// Stores to this never happen, but the compiler finishes their values where they stand. Left alone, it works out one
// sum at a time, and the processor waits at each step. It would turn a shorter array into variables, and drop the stores.
var<private> pinned: array<f32, 128>;
