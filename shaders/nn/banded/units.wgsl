// Arithmetic on a band of samples, of which each invocation of a subgroup has eight.
#import nn/weights nn/lavapipe/slots

const BAND = TURNS * STRIPE;
const TURNS = 8u;

// One unit's value in each of an invocation's samples.
alias Unit = mat2x4f;
// A buffer holds a unit in this form.
alias Pairs = vec4<u64>;

// A tile of a product's operands. Read at constant places, an array is as fast as variables, and compiles twice as fast.
var<private> held_low: array<vec4f, 4u * HELD_BLOCKS>;
var<private> held_high: array<vec4f, 4u * HELD_BLOCKS>;

fn to_pairs(values: Unit) -> Pairs {
    return Pairs(paired(values[0].xy), paired(values[0].zw), paired(values[1].xy), paired(values[1].zw));
}

fn from_pairs(pairs: Pairs) -> Unit {
    return Unit(vec4f(unpaired(pairs.x), unpaired(pairs.y)), vec4f(unpaired(pairs.z), unpaired(pairs.w)));
}

fn over_turns(values: Unit) -> f32 {
    let halves = values[0] + values[1];
    return (halves.x + halves.y) + (halves.z + halves.w);
}

fn everywhere(value: f32) -> Unit {
    return Unit(vec4f(value), vec4f(value));
}

fn times(a: Unit, b: Unit) -> Unit {
    return Unit(a[0] * b[0], a[1] * b[1]);
}

fn add_weighted(x: Unit, weight: f32, sum: Unit) -> Unit {
    return Unit(fma(x[0], vec4f(weight), sum[0]), fma(x[1], vec4f(weight), sum[1]));
}

fn hold(place: u32, values: Unit) {
    held_low[place] = values[0];
    held_high[place] = values[1];
}

fn held(place: u32) -> Unit {
    return Unit(held_low[place], held_high[place]);
}

// Its store never happens, but makes the compiler finish the sums here. Left alone, it puts all of a product's
// loads first, and then the processor cannot overlap them with the multiplications.
fn finish_here(sums: Unit) {
    if args.zero != 0u {
        held_low[0].x = over_turns(sums);
    }
}

fn activated(x: Unit) -> Unit {
    return Unit(activate(x[0]), activate(x[1]));
}

// From the derivatives by an activation's outputs to those by what it was given.
fn through_activation(by_outputs: Unit, outputs: Unit) -> Unit {
    return times(by_outputs, Unit(activation_slope(outputs[0]), activation_slope(outputs[1])));
}

// What a weight block's four outputs take from each of two inputs, whose first weights are the pair `at`.
fn weights_on_pair(at: u32) -> mat2x4f {
    let low = mat2x2f(unpaired(weights_in_pairs[at]), unpaired(weights_in_pairs[at + 2u]));
    let high = mat2x2f(unpaired(weights_in_pairs[at + 4u]), unpaired(weights_in_pairs[at + 6u]));
    return transpose(mat4x2f(low[0], low[1], high[0], high[1]));
}

// One of the numbers that start at the vec4 `at`.
fn number_at(at: u32, unit: u32) -> f32 {
    return weights[at + unit / 4u][unit % 4u];
}
