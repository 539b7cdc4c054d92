// Loads and stores whole vec4s of the buffers that the optimiser goes through.

fn weight_slot(at: u32) -> vec4f {
    return weights[at];
}

fn set_weight_slot(at: u32, value: vec4f) {
    weights[at] = value;
}

fn gradient_slot(at: u32) -> vec4f {
    return gradients[at];
}

fn set_gradient_slot(at: u32, value: vec4f) {
    gradients[at] = value;
}

fn moment_slot(at: u32) -> vec4f {
    return optimiser[at];
}

fn set_moment_slot(at: u32, value: vec4f) {
    optimiser[at] = value;
}

// Only lavapipe gains from a prefetch.
fn prefetch_weights(first: u32, count: u32) {}

fn prefetch_gradients(first: u32, count: u32) {}

fn prefetch_moments(first: u32, count: u32) {}
