//! Generates the tiles of `weight_gradients.wgsl`, for the weights between hidden layers.

use crate::nn::Networks;
use crate::nn::layers::Linear;
use crate::nn::tiles::{Tiling, by_number};
use crate::runtime::Tuning;
use crate::runtime::wgsl::{constants, emit};

/// A tile holds at most this many inputs of so many samples. They fill as much of the cache as a pass's units do.
const HELD_INPUTS: u32 = 64;
const HELD_SAMPLES: u32 = 128;
/// The slots of the bands' own sums that one invocation adds up.
const SUMMED_SLOTS: u32 = 16;

fn wide_layers(networks: &Networks) -> impl Iterator<Item = Linear> {
    networks.linears().take(networks.head().number).skip(1)
}

/// The inputs that an invocation holds, in pairs. The widest layer decides.
fn held_inputs(networks: &Networks) -> u32 {
    let across = 2 * networks.tuning.stripe;
    let widest = wide_layers(networks).map(|layer| 4 * layer.inputs).max();
    2 * Tiling::new(widest.unwrap_or(1).div_ceil(across), HELD_INPUTS / across).size
}

/// Each as a `Tile` in WGSL.
fn tiles(networks: &Networks) -> Vec<String> {
    let step = (held_inputs(networks) * networks.tuning.stripe / 4) as usize;
    let of_layer = |Linear { inputs, outputs, inputs_at, derivatives_at, weights_at, .. }| {
        let rest = format!("{inputs}u, {outputs}u, {inputs_at}u, {derivatives_at}u, {weights_at}u");
        (0..inputs).step_by(step).map(move |first| format!("Tile({first}u, {rest})"))
    };
    wide_layers(networks).flat_map(of_layer).collect()
}

/// Workgroups along the x axis: the tiles, and all of them.
pub(super) fn jobs(networks: &Networks) -> (u32, u32) {
    let tiles = tiles(networks).len() as u32;
    (tiles, tiles + networks.band_sums().div_ceil(SUMMED_SLOTS * networks.tuning.stripe))
}

/// Defines `tile_of` and `sum_held`.
pub(super) fn layer_gradients(networks: &Networks) -> String {
    let tiles = tiles(networks);
    let bands = HELD_SAMPLES / networks.band();
    let mut code = constants!(SUMMED_SLOTS)
        + &constants!(HELD_BANDS = bands)
        + &constants!(TILES = tiles.len());
    let choice = match tiles.len() as u32 {
        0 => String::new(),
        count => by_number(0..count, &|k| format!("tile = {};", tiles[k as usize])),
    };
    emit!(
        code,
        "fn tile_of(k: u32) -> Tile {{\n    var tile = Tile();\n    {choice}\n    return tile;\n}}"
    );
    emit!(code, "fn sum_held(tile: Tile, split: Split, first: u32, local: u32) {{");
    if !tiles.is_empty() {
        code += &sum_held(held_inputs(networks), bands, networks.tuning);
    }
    code + "}\n"
}

fn sum_held(inputs: u32, bands: u32, tuning: Tuning) -> String {
    let (rows, mut code) = (0..bands * tuning.band_rows, String::new());
    let each = |line: &dyn Fn(u32) -> String| String::from_iter((0..inputs).map(line));
    emit!(code, "    let is_first = first == HELD_BANDS * split.number && is_first_chunk();");
    let each_pair = |line: &dyn Fn(u32) -> String| String::from_iter((0..inputs / 2).map(line));
    code += &each_pair(&|k| format!("    let pair{k} = held_pair(tile, {k}u, local);\n"));
    rows.clone().for_each(|row| code += &each(&|j| format!("    var x{row}_{j} = vec4f(0.0);\n")));

    // The rows of a band that is past the chunk's end stay zero.
    emit!(code, "    let bands = min(first + HELD_BANDS, max(split.bands, first)) - first;");
    emit!(code, "    for (var row = 0u; row < bands * BAND_ROWS; row++) {{");
    emit!(
        code,
        "        let start = split_band_at(split, first + row / BAND_ROWS) + row % BAND_ROWS;"
    );
    code += &each(&|j| {
        let at = format!("unit_at(start, tile.inputs_at, 2u * pair{} + {}u)", j / 2, j % 2);
        format!("        let loaded{j} = row_of({at});\n")
    });
    let placing = by_number(rows, &|row| each(&|j| format!("x{row}_{j} = loaded{j};")));
    emit!(code, "        let k = row + (local & args.zero);\n        {placing}\n    }}");
    code + &over_outputs(inputs, bands, tuning)
}

/// Multiplies the held inputs by each output's derivatives, and adds that to the split's sums.
fn over_outputs(inputs: u32, bands: u32, Tuning { band_rows, abreast, .. }: Tuning) -> String {
    let mut code = String::new();
    for band in 0..bands {
        emit!(code, "    let band{band} = split_band_at(split, first + {band}u);");
    }
    emit!(code, "    for (var output = 0u; output < 4u * tile.outputs; output += {abreast}u) {{");
    for band in 0..bands {
        let at = format!("unit_at(band{band}, tile.derivatives_at, output)");
        emit!(code, "        let unit{band} = non_negative({at});");
    }
    // Each output of the turn, with each of so many inputs or pairs.
    let grid = |count| (0..count).flat_map(move |j| (0..abreast).map(move |o| (o, j)));
    // A processor needs at least eight chains of multiplications side by side, so a sum may be in several.
    let chains = if inputs <= 4 { 2 } else { 1 };
    let sums = |(o, j)| Vec::from_iter((0..chains).map(|chain| format!("sum{o}_{j}_{chain}")));
    let all = Vec::from_iter(grid(inputs).flat_map(sums));
    all.iter().for_each(|sum| emit!(code, "        var {sum} = 0.0;"));
    for row in 0..bands * band_rows {
        for o in 0..abreast {
            let (band, within) = (row / band_rows, o * band_rows + row % band_rows);
            emit!(code, "        let four{row}_{o} = row_of(unit{band} + {within}u);");
        }
        for sample in 0..4 {
            for (o, j) in grid(inputs) {
                let sum = format!("sum{o}_{j}_{}", sample % chains);
                let factors = format!("x{row}_{j}[{sample}], four{row}_{o}[{sample}]");
                emit!(code, "        {sum} = fma({factors}, {sum});");
            }
        }
        // As in `finish_here`, a store that never happens keeps the loads among the multiplications.
        if abreast > 1 || row % 2 == 1 {
            let total = format!("vec2f(subgroupBroadcast({}, 0u))", all.join(" + "));
            emit!(
                code,
                "        if args.zero != 0u {{ gradients_in_pairs[0] = paired({total}); }}"
            );
        }
    }
    let (mut loads, mut stores) = (String::new(), String::new());
    for (o, k) in grid(inputs / 2) {
        let [low, high] = [2 * k, 2 * k + 1].map(|j| sums((o, j)).join(" + "));
        let place = format!("gradients_in_pairs[sums_at(tile, split, output + {o}u, pair{k})]");
        emit!(code, "        var both{o}_{k} = vec2f({low}, {high});");
        emit!(loads, "        both{o}_{k} += unpaired({place});");
        emit!(stores, "        {place} = paired(both{o}_{k});");
    }
    // A repeated pair has the same sums, so all are loaded before any is stored.
    format!("{code}        if !is_first {{\n{loads}        }}\n{stores}    }}\n")
}
