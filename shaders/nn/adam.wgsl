// Clips the gradient's length and takes one step of Adam. One invocation owns SPAN vec4s of weights.
#import nn/weights nn/annealing
#reads settings gradients
#writes runs weights optimiser

const ADAM_EPSILON = 1e-5;

fn descend(run: u32, index: u32, shortened: f32) {
    let gradient = shortened * gradients[run * GRADIENTS_SIZE + GRADIENTS_SUM + index + index / NETWORK_SIZE];
    let place = args.first_network * NETWORK_SIZE + index;
    let first_at = run * OPTIMISER_SIZE + OPTIMISER_FIRST + place;
    let second_at = run * OPTIMISER_SIZE + OPTIMISER_SECOND + place;
    let first = BETA1 * optimiser[first_at] + (1.0 - BETA1) * gradient;
    let second = BETA2 * optimiser[second_at] + (1.0 - BETA2) * gradient * gradient;
    optimiser[first_at] = first;
    optimiser[second_at] = second;

    let rate = select(settings[run].learning_rate * annealed(run), args.rate, args.rate > 0.0) / args.corrections.x;
    let weight_at = network_at(run, 0u) + place;
    var weight = weights[weight_at] - rate * first / (sqrt(second / args.corrections.y) + ADAM_EPSILON);
    if place >= LOG_STD_AT && place < LOG_STD_AT + HEAD_BLOCKS {
        weight = clamp(weight, vec4f(settings[run].min_log_std), vec4f(settings[run].max_log_std));
    }
    weights[weight_at] = weight;
}

fn invoke(run: u32, group: vec2u, local: u32) {
    let start = group.x * SPAN * GROUP + local;
    let end = args.networks * NETWORK_SIZE;
    if start >= end || runs[run].status != TRAINING {
        return;
    }
    var squares = vec4f(0.0);
    for (var part = 0u; part < SLOT_GROUPS; part++) {
        squares += gradients[run * GRADIENTS_SIZE + GRADIENTS_SQUARES + part];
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

    let shortened = min(1.0, settings[run].max_grad_norm / (norm + 1e-6));
    for (var turn = 0u; turn < rolled(SPAN); turn++) {
        let index = start + turn * GROUP;
        if index < end {
            descend(run, index, shortened);
        }
    }
}
