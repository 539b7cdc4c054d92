// Clips the gradient's length and takes one step of Adam. One invocation owns SPAN vec4s of weights.
// `optimiser` is [run][first moments, second moments][trained network][vec4].
// `args.numbers` holds the bias corrections, 1 - beta^step.

const BETAS = vec2f(0.9, 0.999);
const ADAM_EPSILON = 1e-5;

@group(0) @binding(4) var<storage, read_write> optimiser: array<vec4f>;

fn descend(run: u32, index: u32, shortened: f32) {
    let gradient = shortened * scratch[gradient_at(run) + index + index / NETWORK_SIZE];
    let place = args.networks.x * NETWORK_SIZE + index;
    let first_at = run * 2u * FROZEN * NETWORK_SIZE + place;
    let second_at = first_at + FROZEN * NETWORK_SIZE;
    let first = BETAS.x * optimiser[first_at] + 0.1 * gradient;
    let second = BETAS.y * optimiser[second_at] + 0.001 * gradient * gradient;
    optimiser[first_at] = first;
    optimiser[second_at] = second;

    let rate = select(settings[run].learning_rate * annealed(run), args.rate, args.rate > 0.0) / args.numbers.x;
    let weight_at = network_at(run, ACTOR) + place;
    var weight = weights[weight_at] - rate * first / (sqrt(second / args.numbers.y) + ADAM_EPSILON);
    if place >= LOG_STD_AT && place < LOG_STD_AT + HEAD_BLOCKS {
        weight = clamp(weight, vec4f(settings[run].min_log_std), vec4f(settings[run].max_log_std));
    }
    weights[weight_at] = weight;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let start = at.x * SPAN * GROUP + local;
    let end = args.networks.y * NETWORK_SIZE;
    if start >= end || runs[run].status != TRAINING {
        return;
    }
    var squares = vec4f(0.0);
    for (var part = 0u; part < SLOT_GROUPS; part++) {
        squares += scratch[squares_at(run) + part];
    }
    let square = dot(squares, vec4f(1.0));
    var is_sound = is_finite(square);
    for (var network = 0u; network < args.networks.y; network++) {
        is_sound = is_sound && all_finite(runs[run].losses[args.networks.x + network]);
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
