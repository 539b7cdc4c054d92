// Where each invocation takes its sample through a network by itself, there is nothing to share.
#import generated/infer

fn hold_weights(network: u32, local: u32) {}

fn hold_for_backward(network: u32) {}

fn infer_together(network: u32, inputs: Features) -> Head {
    return infer(network, inputs);
}

fn any_together(flag: bool) -> bool {
    return flag;
}
