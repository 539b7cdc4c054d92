// Clips the gradient's length and takes one step of Adam. One invocation owns SPAN vec4s of weights.
// The squared length comes in `args.parts` parts.
#import nn/gradients nn/descent
#reads gradients

fn invoke(run: u32, group: vec2u, local: u32) {
    let start = group.x * SPAN * GROUP + local;
    let end = args.networks * NETWORK_SIZE;
    if start >= end || runs[run].status != TRAINING {
        return;
    }
    var squares = vec4f(0.0);
    for (var part = 0u; part < args.parts; part++) {
        squares += gradient_slot(run * GRADIENTS_SIZE + GRADIENTS_SQUARES + part);
    }
    let square = dot(squares, vec4f(1.0));
    var is_sound = is_finite(square);
    for (var network = 0u; network < args.networks; network++) {
        is_sound = is_sound && all_finite(runs[run].losses[args.first_network + network]);
    }
    // Every invocation reaches the same verdict, so no weight is written in a bad step.
    if !is_sound {
        runs[run].status = DIVERGED;
        return;
    }
    let norm = sqrt(square);
    if start == 0u {
        runs[run].gradient_norm = norm;
    }

    let first = group.x * SPAN * GROUP;
    let place = args.first_network * NETWORK_SIZE + first;
    prefetch_gradients(partials_at(run, 0u, 0u) + first, SPAN * GROUP);
    prefetch_moments(run * OPTIMISER_SIZE + OPTIMISER_FIRST + place, SPAN * GROUP);
    prefetch_moments(run * OPTIMISER_SIZE + OPTIMISER_SECOND + place, SPAN * GROUP);
    prefetch_weights(network_at(run, 0u) + place, SPAN * GROUP);
    let shortened = shortening(run, norm);
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        let index = start + turn * GROUP;
        if index < end {
            let gradient = gradient_slot(partials_at(run, 0u, 0u) + index + index / NETWORK_SIZE);
            descend(run, index, shortened * gradient, args.corrections);
        }
    }
}
