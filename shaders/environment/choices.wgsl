// Sets of choices, with a bit for each, and how a policy is kept to those that are allowed.
#import environment/lane nn/weights

const EVERY_CHOICE = 0xffffffffu >> (32u - OUTPUTS);
// A logit or a value this low has no chance, and is never the best. It is finite, so that 0 times it is 0.
const MASKED_OUT = -1e30;

fn has_choice(choices: u32, choice: u32) -> bool {
    return ((choices >> choice) & 1u) != 0u;
}

// Whatever acts on the result, or takes its softmax or its largest value, then obeys the mask.
fn masked(outputs: Head, choices: u32) -> Head {
    var head = outputs;
    if MASKED {
        for (var block = 0u; block < HEAD_BLOCKS; block++) {
            let bits = (vec4u(choices) >> (4u * block + vec4u(0u, 1u, 2u, 3u))) & vec4u(1u);
            head[block] = select(head[block], vec4f(MASKED_OUT), bits == vec4u(0u));
        }
    }
    return head;
}

// The choices that `masked` has left in a head.
fn choices_of(outputs: Head) -> u32 {
    var head = outputs;
    var choices = 0u;
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        choices |= u32(!MASKED || head[choice / 4u][choice % 4u] != MASKED_OUT) << choice;
    }
    return choices;
}

// For a `share` that is uniform from 0 up to 1, each of the choices is as likely.
fn choice_at(choices: u32, share: f32) -> f32 {
    if !MASKED {
        return floor(share * f32(OUTPUTS));
    }
    let passed = u32(share * f32(countOneBits(choices)));
    var rest = choices;
    for (var turn = 0u; turn + 1u < OUTPUTS; turn++) {
        rest &= rest - u32(turn < passed);
    }
    return f32(min(firstTrailingBit(rest), OUTPUTS - 1u));
}

// The number of the choice that is nearest to `wanted`, and the lower of two.
fn nearest_choice(choices: u32, wanted: f32) -> f32 {
    let rounded = clamp(floor(wanted + 0.5), 0.0, f32(OUTPUTS - 1u));
    if !MASKED {
        return rounded;
    }
    var nearest = vec2f(0.0, f32(OUTPUTS));
    for (var choice = 0u; choice < OUTPUTS; choice++) {
        let gap = abs(f32(choice) - rounded);
        nearest = select(nearest, vec2f(f32(choice), gap), has_choice(choices, choice) && gap < nearest.y);
    }
    return nearest.x;
}

// An action that is drawn uniformly, in the policy's units.
fn uniform_action(choices: u32, rng: ptr<function, Rng>) -> Controls {
    var action = Controls();
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        let drawn = random4(rng);
        action[block] = select(2.0 * drawn - 1.0, vec4f(choice_at(choices, drawn.x), 0.0, 0.0, 0.0), DISCRETE);
    }
    return action;
}
