// A block's values, and their derivatives by the inputs.
#import nn/slopes generated/backward

fn value_and_slopes(network: u32, inputs: Inputs, wants_slopes: bool) -> Sloped {
    var found = Sloped(infer_together(network, inputs)[0].x, Inputs());
    if !wants_slopes {
        return found;
    }
    if invocation < TOGETHER {
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            held[invocation * ROW_STRIDE + HEAD_AT + block] = vec4f(f32(block == 0u), 0.0, 0.0, 0.0);
        }
    }
    workgroupBarrier();
    backward_to_inputs(network);
    if invocation < TOGETHER {
        for (var block = 0u; block < INPUT_BLOCKS; block++) {
            found.by_input[block] = held[invocation * ROW_STRIDE + block];
        }
    }
    return found;
}
