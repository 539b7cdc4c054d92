// One step of the recurrent layer, with its weights read from their buffer.
#import nn/memory/cell

fn cell_weight(cell: u32, slot: u32) -> vec4f {
    return weights[cell + slot];
}

// The features of a step, from its inputs and the features of the step before.
fn recur(network: u32, inputs: Inputs, before: Features) -> Features {
    var features = unremembered(inputs);
    if MEMORY_BLOCKS > 0u {
        var earlier = before;
        for (var block = 0u; block < rolled(MEMORY_BLOCKS); block++) {
            features[INPUT_BLOCKS + block] = next_state(cell_at(network, block), inputs, earlier[INPUT_BLOCKS + block]);
        }
    }
    return features;
}
