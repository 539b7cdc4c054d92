// What the banded passes keep for a chunk of samples. The passes are generated.
//
// A workgroup is one subgroup. It owns one band of `rows.wgsl`, and an invocation has TURNS of its samples: every GROUP-th
// from `local`. So invocations write different parts of one vec4, which Vulkan allows.
#import nn/tiled/rows nn/banded/units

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

fn set_inputs(band: Band, turn: u32, given: Features) {
    var inputs = given;
    for (var block = 0u; block < rolled(FEATURE_BLOCKS); block++) {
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

fn load_input(band: Band, unit: u32) -> Unit {
    return load_unit(band, 0u, unit);
}

fn store_head(band: Band, unit: u32, values: Unit) {
    store_unit(band, HEAD_AT, unit, values);
}
