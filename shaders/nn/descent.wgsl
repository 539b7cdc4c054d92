// What a step of Adam does to a run. Networks and weights count from `args.first_network`.
#import nn/weights nn/annealing nn/statistics generated/slots
#reads settings
#writes runs weights optimiser

const ADAM_EPSILON = 1e-5;
// The memory's weights act on every later step, so they take this share of the learning rate.
const MEMORY_RATE = 0.25;

// What clips a gradient of this length.
fn shortening(run: u32, norm: f32) -> f32 {
    return min(1.0, settings[run].max_grad_norm / (norm + 1e-6));
}

fn descend(run: u32, index: u32, gradient: vec4f, corrections: vec2f) {
    let place = args.first_network * NETWORK_SIZE + index;
    let first_at = run * OPTIMISER_SIZE + OPTIMISER_FIRST + place;
    let second_at = run * OPTIMISER_SIZE + OPTIMISER_SECOND + place;
    let first = BETA1 * moment_slot(first_at) + (1.0 - BETA1) * gradient;
    let second = BETA2 * moment_slot(second_at) + (1.0 - BETA2) * gradient * gradient;
    set_moment_slot(first_at, first);
    set_moment_slot(second_at, second);

    let rate = select(settings[run].learning_rate * annealed(run), args.rate, args.rate > 0.0) / corrections.x;
    let weight_at = network_at(run, 0u) + place;
    let share = select(1.0, MEMORY_RATE, place < CELL_SIZE);
    var weight = weight_slot(weight_at) - share * rate * first / (sqrt(second / corrections.y) + ADAM_EPSILON);
    if place >= LOG_STD_AT && place < LOG_STD_AT + HEAD_BLOCKS {
        weight = clamp(weight, vec4f(settings[run].min_log_std), vec4f(settings[run].max_log_std));
    }
    set_weight_slot(weight_at, weight);
}
