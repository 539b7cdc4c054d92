// Networks of which each invocation keeps a copy in its private memory. The passes are generated.
#import nn/weights

var<private> own_weights: array<vec4f, LOG_STD_AT>;

fn hold_weights(network: u32, local: u32) {
    for (var slot = 0u; slot < rolled(LOG_STD_AT); slot++) {
        own_weights[slot] = weights[network + slot];
    }
}

fn hold_for_backward(network: u32) {}

fn any_together(flag: bool) -> bool {
    return flag;
}
