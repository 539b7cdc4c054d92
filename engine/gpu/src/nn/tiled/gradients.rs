//! Generates the tiles of `weight_gradients.wgsl`. An invocation owns one block of a layer's wide
//! side, and a tile of its narrow side. The wide side is the outputs, except in the head.

use crate::nn::Networks;
use crate::nn::layers::Linear;
use crate::nn::tiles::{Tiling, each_unit, hold};
use crate::runtime::Tuning;
use crate::runtime::wgsl::emit;

struct Gradient {
    layer: Linear,
    inputs_are_wide: bool,
    /// Both sides are in blocks.
    wide: u32,
    narrow: Tiling,
    /// Workgroups across the wide side.
    groups: u32,
}

fn gradients(networks: &Networks) -> impl Iterator<Item = Gradient> {
    let tuning = networks.tuning;
    networks.linears().map(move |layer| {
        let inputs_are_wide = layer == networks.head();
        let (wide, narrow) = match inputs_are_wide {
            true => (layer.inputs, layer.outputs),
            false => (layer.outputs, layer.inputs),
        };
        let most = if tuning.held_rows > 0 { narrow } else { tuning.summed_blocks };
        let groups = wide.div_ceil(tuning.gradient_group[0]);
        Gradient { layer, inputs_are_wide, wide, narrow: Tiling::new(narrow, most), groups }
    })
}

/// Workgroups along the x axis.
pub(crate) fn gradient_jobs(networks: &Networks) -> u32 {
    let layers: u32 =
        gradients(networks).map(|gradient| gradient.groups * gradient.narrow.count).sum();
    let row = networks.row();
    let summed = (row.words() - row.range("head_derivatives").start) as u32 / 4;
    layers + summed.div_ceil(networks.tuning.gradient_group[0])
}

pub(crate) fn layer_gradients(networks: &Networks) -> String {
    let mut code = String::from("fn layer_gradient(job: u32, across: u32, split: Split) {\n");
    let mut jobs = 0;
    for gradient in gradients(networks) {
        let (start, groups) = (jobs, gradient.groups);
        jobs += groups * gradient.narrow.count;
        let tile = match networks.tuning.held_rows {
            0 => gradient.summing(),
            _ => gradient.holding(networks.tuning),
        };
        emit!(code, "    if job >= {start}u && job < {jobs}u {{");
        emit!(code, "    let wide = (job - {start}u) % {groups}u * TILES_ACROSS + across;");
        emit!(code, "    let narrow = (job - {start}u) / {groups}u;");
        emit!(code, "    if wide < {}u {{\n    var bias = vec4f(0.0);\n{tile}", gradient.wide);
        if !gradient.inputs_are_wide {
            let at = format!("split.partials + {}u + wide", gradient.layer.biases_at);
            emit!(code, "    if narrow == 0u {{ add_output_partials({at}, 0u, bias, true); }}");
        }
        emit!(code, "    }}\n    }}");
    }
    emit!(code, "}}\nconst LAYER_JOBS = {jobs}u;");
    code
}

impl Gradient {
    /// Where a row keeps the wide side, and the narrow one.
    fn sides_at(&self) -> (u32, u32) {
        let Linear { inputs_at, derivatives_at, .. } = self.layer;
        if self.inputs_are_wide { (inputs_at, derivatives_at) } else { (derivatives_at, inputs_at) }
    }

    /// Adds `sum`, which runs over the wide block's units, for one unit of a narrow block.
    fn store(&self, block: &str, unit: &str, sum: &str, is_first: &str) -> String {
        let (function, at) = match self.inputs_are_wide {
            true => ("add_output_partials", self.layer.block_at(block, "wide")),
            false => ("add_input_partials", self.layer.block_at("wide", block)),
        };
        format!("{function}(after({sum}, split.partials + {at}), {unit}, {sum}, {is_first});")
    }

    fn holding(&self, tuning: Tuning) -> String {
        let ((wide_at, narrow_at), rows) = (self.sides_at(), tuning.held_rows);
        // An empty split still takes one turn, to write its zeros.
        let end = "max(split.end, split.first + 1u)";
        let mut code = String::new();
        emit!(code, "    for (var row = split.first; row < {end}; row += {rows}u * SPLITS) {{");
        code += &hold(tuning, rows, |k| {
            format!("by_sample(split, row + {k} * SPLITS, {wide_at}u + wide)")
        });
        for k in 0..rows {
            emit!(code, "    bias += x{k} * vec4f(1.0);");
        }
        code += &each_unit(self.narrow.size);
        emit!(code, "        var sum = vec4f(0.0);");
        for k in 0..rows {
            let row = format!("split_row_at(split, row + {k}u * SPLITS)");
            let samples = format!("activations[unit_at({row}, {narrow_at}u + block, unit)]");
            emit!(code, "        sum = multiply_column(x{k}, {samples}, sum);");
        }
        let store = self.store("block", "unit", "sum", "row == split.first");
        format!("{code}        {store}\n    }}\n    }}\n")
    }

    fn summing(&self) -> String {
        let (wide_at, narrow_at) = self.sides_at();
        let (mut starts, mut sums, mut stores) = (String::new(), String::new(), String::new());
        for (place, unit) in self.narrow.units() {
            let (sum, block) = (format!("g{place}_{unit}"), self.narrow.block("narrow", place));
            let at = format!("unit_at(split_row_at(split, row), {narrow_at}u + {block}, {unit}u)");
            emit!(starts, "    var {sum} = vec4f(0.0);");
            emit!(sums, "        {sum} = multiply_column(x, activations[{at}], {sum});");
            let store = self.store(&block, &format!("{unit}u"), &sum, "true");
            emit!(stores, "    if {} {{ {store} }}", self.narrow.is_inside("narrow", place));
        }
        emit!(starts, "    for (var row = split.first; row < split.end; row += SPLITS) {{");
        emit!(starts, "        let x = by_sample(split, row, {wide_at}u + wide);");
        emit!(starts, "        bias += x * vec4f(1.0);");
        format!("{starts}{sums}    }}\n{stores}")
    }
}
