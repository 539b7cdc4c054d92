// What the banded passes keep for a chunk of samples. The passes are generated.
//
// A workgroup is one subgroup. It owns one band of `rows.wgsl`, and an invocation has TURNS of its samples: every
// GROUP-th from `local`. A unit's samples are in pairs, as [pair of turns][invocation].
#import nn/tiled/rows nn/banded/units

struct Band {
    // This is in vec4s, as `row_at` gives it.
    start: u32,
    local: u32,
}

// A run's bands are numbered through all of its networks.
fn band_of(run: u32, number: u32, local: u32) -> Band {
    return Band(row_at(run, 0u, number * BAND_ROWS), local);
}

// The place among a dispatch's samples of an invocation's turn in the band `x`. It may be past their end.
fn place_in_band(x: u32, turn: u32, local: u32) -> u32 {
    return x * BAND + turn * GROUP + local;
}

// Units count from the block `first`.
fn pair_at(band: Band, first: u32, unit: u32, pair: u32) -> u32 {
    return 2u * unit_at(band.start, first, unit) + pair * GROUP + band.local;
}

fn load_turn(band: Band, block: u32, turn: u32) -> vec4f {
    var values = vec4f(0.0);
    for (var unit = 0u; unit < 4u; unit++) {
        let both = unpaired(activations_in_pairs[pair_at(band, block, unit, turn / 2u)]);
        values[unit] = select(both.x, both.y, turn % 2u == 1u);
    }
    return values;
}

fn store_turn(band: Band, block: u32, turn: u32, values: vec4f) {
    for (var unit = 0u; unit < rolled(4u); unit++) {
        let at = pair_at(band, block, unit, turn / 2u);
        activations_in_pairs[at] = paired(select(unpaired(activations_in_pairs[at]), vec2f(values[unit]), vec2u(0u, 1u) == vec2u(turn % 2u)));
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
    var pairs = Pairs();
    for (var pair = 0u; pair < 4u; pair++) {
        pairs[pair] = activations_in_pairs[pair_at(band, first, unit, pair)];
    }
    return from_pairs(pairs);
}

fn store_unit(band: Band, first: u32, unit: u32, values: Unit) {
    let pairs = to_pairs(values);
    for (var pair = 0u; pair < 4u; pair++) {
        activations_in_pairs[pair_at(band, first, unit, pair)] = pairs[pair];
    }
}

fn load_input(band: Band, unit: u32) -> Unit {
    return load_unit(band, 0u, unit);
}

fn store_head(band: Band, unit: u32, values: Unit) {
    store_unit(band, HEAD_AT, unit, values);
}
