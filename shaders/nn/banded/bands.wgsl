// What the banded passes keep for a chunk of samples. The passes are generated.
//
// A workgroup owns one band of `rows.wgsl`, and each invocation has TURNS of its samples: every GROUP-th
// from `local`. So invocations write different parts of one vec4, which Vulkan allows.
#import nn/tiled/rows

const BAND = 4u * BAND_ROWS;
const TURNS = BAND / GROUP;

// One unit's value in each of an invocation's samples. Compilers drop those past TURNS, which nothing stores.
alias Unit = mat2x4f;

// Where an invocation's first sample is.
struct Band {
    at: u32,
    part: u32,
    // This is where the whole band starts.
    start: u32,
}

// A run's bands are numbered through all of its networks.
fn band_of(run: u32, number: u32, local: u32) -> Band {
    let start = row_at(run, 0u, number * BAND_ROWS);
    return Band(start + local / 4u, local % 4u, start);
}

// The place among a dispatch's samples of an invocation's turn in the band `x`. It may be past their end.
fn place_in_band(x: u32, turn: u32, local: u32) -> u32 {
    return x * BAND + turn * GROUP + local;
}

// Units count from the block `first`.
fn turn_at(band: Band, first: u32, unit: u32, turn: u32) -> u32 {
    return unit_at(band.at, first, unit) + turn * (GROUP / 4u);
}

fn load_turn(band: Band, block: u32, turn: u32) -> vec4f {
    var values = vec4f(0.0);
    for (var unit = 0u; unit < 4u; unit++) {
        values[unit] = activations[turn_at(band, block, unit, turn)][band.part];
    }
    return values;
}

fn store_turn(band: Band, block: u32, turn: u32, values: vec4f) {
    for (var unit = 0u; unit < 4u; unit++) {
        activations[turn_at(band, block, unit, turn)][band.part] = values[unit];
    }
}

fn set_inputs(band: Band, turn: u32, given: Inputs) {
    var inputs = given;
    for (var block = 0u; block < rolled(INPUT_BLOCKS); block++) {
        store_turn(band, block, turn, inputs[block]);
    }
}

fn inputs_of(band: Band, turn: u32) -> Inputs {
    var inputs = Inputs();
    for (var block = 0u; block < rolled(INPUT_BLOCKS); block++) {
        inputs[block] = load_turn(band, block, turn);
    }
    return inputs;
}

fn head_of(band: Band, turn: u32) -> Head {
    var head = Head();
    for (var block = 0u; block < HEAD_BLOCKS; block++) {
        head[block] = load_turn(band, HEAD_AT + block, turn);
    }
    return head;
}

fn load_unit(band: Band, first: u32, unit: u32) -> Unit {
    var values = Unit();
    for (var turn = 0u; turn < TURNS; turn++) {
        values[turn / 4u][turn % 4u] = activations[turn_at(band, first, unit, turn)][band.part];
    }
    return values;
}

fn store_unit(band: Band, first: u32, unit: u32, given: Unit) {
    var values = given;
    for (var turn = 0u; turn < TURNS; turn++) {
        activations[turn_at(band, first, unit, turn)][band.part] = values[turn / 4u][turn % 4u];
    }
}

// The same sums, which a store that never happens makes the compiler finish here. Left alone, it makes all of
// a product's loads first, and the processor cannot overlap them with the multiplications.
fn settled(sums: Unit) -> Unit {
    if args.zero != 0u {
        activations[0].x = subgroupBroadcast(over_turns(sums), 0u);
    }
    return sums;
}

fn over_turns(given: Unit) -> f32 {
    var values = given;
    var sum = values[0].x;
    for (var turn = 1u; turn < TURNS; turn++) {
        sum += values[turn / 4u][turn % 4u];
    }
    return sum;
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

fn add_block(a: Unit, b: Unit, c: Unit, d: Unit, four: vec4f, sum: Unit) -> Unit {
    return add_weighted(d, four.w, add_weighted(c, four.z, add_weighted(b, four.y, add_weighted(a, four.x, sum))));
}

fn activated(x: Unit) -> Unit {
    return Unit(activate(x[0]), activate(x[1]));
}

// From the derivatives by an activation's outputs to those by what it was given.
fn through_activation(by_outputs: Unit, outputs: Unit) -> Unit {
    return times(by_outputs, Unit(activation_slope(outputs[0]), activation_slope(outputs[1])));
}

// One of the numbers that start at the vec4 `at`.
fn number_at(at: u32, unit: u32) -> f32 {
    return weights[at + unit / 4u][unit % 4u];
}
