//! Generates the tiles of `weight_gradients.wgsl`, for the weights between hidden layers.

use crate::nn::Networks;
use crate::nn::layers::Linear;
use crate::nn::tiles::{Tiling, by_number};
use crate::runtime::STRIPE;
use crate::runtime::wgsl::{constants, emit};

/// The most inputs that an invocation holds. For two bands, they fill as much of the cache as a pass's do.
const HELD_INPUTS: u32 = 8;
/// The slots of the bands' own sums that one invocation adds up.
const SUMMED_SLOTS: u32 = 16;

fn wide_layers(networks: &Networks) -> impl Iterator<Item = Linear> {
    networks.linears().take(networks.head().number).skip(1)
}

/// The inputs that an invocation holds, which the widest layer decides.
fn held_inputs(networks: &Networks) -> u32 {
    let widest = wide_layers(networks).map(|layer| 4 * layer.inputs).max();
    Tiling::new(widest.unwrap_or(1).div_ceil(STRIPE), HELD_INPUTS).size
}

/// Each as a `Tile` in WGSL.
fn tiles(networks: &Networks) -> Vec<String> {
    let step = (held_inputs(networks) * STRIPE / 4) as usize;
    let of_layer = |Linear { inputs, outputs, inputs_at, derivatives_at, weights_at, .. }| {
        let rest = format!("{inputs}u, {outputs}u, {inputs_at}u, {derivatives_at}u, {weights_at}u");
        (0..inputs).step_by(step).map(move |first| format!("Tile({first}u, {rest})"))
    };
    wide_layers(networks).flat_map(of_layer).collect()
}

/// Workgroups along the x axis: the tiles, and all of them.
pub(super) fn jobs(networks: &Networks) -> (u32, u32) {
    let tiles = tiles(networks).len() as u32;
    (tiles, tiles + networks.band_sums().div_ceil(SUMMED_SLOTS * STRIPE))
}

/// Defines `tile_of` and `sum_pair`.
pub(super) fn layer_gradients(networks: &Networks) -> String {
    let tiles = tiles(networks);
    let mut code = constants!(SUMMED_SLOTS) + &constants!(TILES = tiles.len());
    let choice = match tiles.len() as u32 {
        0 => String::new(),
        count => by_number(0..count, &|k| format!("tile = {};", tiles[k as usize])),
    };
    emit!(
        code,
        "fn tile_of(k: u32) -> Tile {{\n    var tile = Tile();\n    {choice}\n    return tile;\n}}"
    );
    emit!(code, "fn sum_pair(tile: Tile, split: Split, first: u32, local: u32) {{");
    if !tiles.is_empty() {
        code += &sum_pair(held_inputs(networks), networks.tuning.band_rows);
    }
    code + "}\n"
}

fn sum_pair(inputs: u32, band_rows: u32) -> String {
    let (rows, mut code) = (0..2 * band_rows, String::new());
    let each = |line: &dyn Fn(u32) -> String| String::from_iter((0..inputs).map(line));
    emit!(
        code,
        "    let bands = vec2u(split_band_at(split, first), split_band_at(split, first + 1u));"
    );
    emit!(code, "    let is_first = first == 2u * split.number && is_first_chunk();");
    code += &each(&|j| format!("    let block{j} = held_block(tile, {j}u, local);\n"));
    rows.clone().for_each(|row| code += &each(&|j| format!("    var x{row}_{j} = vec4f(0.0);\n")));

    // The rows of a band that is past the chunk's end stay zero.
    emit!(code, "    let rows = (min(first + 2u, max(split.bands, first)) - first) * BAND_ROWS;");
    emit!(code, "    for (var row = 0u; row < rows; row++) {{");
    emit!(
        code,
        "        let at = unit_at(select(bands.x, bands.y - BAND_ROWS, row >= BAND_ROWS) + row, tile.inputs_at, local % 4u);"
    );
    code +=
        &each(&|j| format!("        let loaded{j} = activations[unit_at(at, block{j}, 0u)];\n"));
    let placing = by_number(rows.clone(), &|row| each(&|j| format!("x{row}_{j} = loaded{j};")));
    emit!(code, "        let k = row + (local & args.zero);\n        {placing}\n    }}");

    emit!(code, "    for (var output = 0u; output < 4u * tile.outputs; output++) {{");
    for band in 0..2 {
        let at = format!("unit_at(bands[{band}], tile.derivatives_at, output)");
        emit!(code, "        let unit{band} = non_negative({at});");
    }
    code += &each(&|j| format!("        var sum{j} = 0.0;\n"));
    for row in rows {
        emit!(
            code,
            "        let four{row} = activations[unit{} + {}u];",
            row / band_rows,
            row % band_rows
        );
        for sample in 0..4 {
            code += &each(&|j| {
                format!(
                    "        sum{j} = fma(x{row}_{j}[{sample}], four{row}[{sample}], sum{j});\n"
                )
            });
        }
        // As in `add_held`, a store that never happens keeps the loads among the multiplications.
        let all = each(&|j| format!(" + sum{j}"));
        emit!(
            code,
            "        if args.zero != 0u {{ gradients[0].x = subgroupBroadcast(0.0{all}, 0u); }}"
        );
    }
    // A repeated input has the same sums, so all are loaded before any is stored.
    emit!(
        code,
        "        let at = split.partials + tile.weights_at + output / 4u * 4u * tile.inputs + output % 4u;"
    );
    let place = |j| format!("gradients[at + 4u * block{j}][local % 4u]");
    emit!(code, "        if !is_first {{ {} }}", each(&|j| format!("sum{j} += {};", place(j))));
    emit!(code, "        {}\n    }}", each(&|j| format!("{} = sum{j};", place(j))));
    code
}
