//! Generates the tiles of `weight_gradients.wgsl`. An invocation owns a tile of a layer's wide
//! side by one of its narrow side. The wide side is the outputs, except in the head.

use crate::nn::Networks;
use crate::nn::layers::Linear;
use crate::nn::tiles::{Tiling, each_unit, hold};
use crate::runtime::Tuning;
use crate::runtime::wgsl::emit;

struct Gradient {
    layer: Linear,
    inputs_are_wide: bool,
    wide: Tiling,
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
        let most = if tuning.held_rows > 0 { [1, narrow] } else { tuning.gradient_tile };
        let (wide, narrow) = (Tiling::new(wide, most[0]), Tiling::new(narrow, most[1]));
        let groups = wide.count.div_ceil(tuning.gradient_group[0]);
        Gradient { layer, inputs_are_wide, wide, narrow, groups }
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
        emit!(code, "    if wide < {}u {{\n{tile}", gradient.wide.count);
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

    /// Only the first tile of the narrow side stores biases, and the head's are summed elsewhere.
    fn store_bias(&self, wide: &str, sum: &str) -> String {
        let at = format!("split.partials + {}u + {wide}", self.layer.biases_at);
        match self.inputs_are_wide {
            true => String::new(),
            false => format!("if narrow == 0u {{ add_output_partials({at}, 0u, {sum}, true); }}"),
        }
    }

    /// Adds `sum`, which runs over a wide block's units, for one unit of a narrow block.
    fn store(&self, [wide, block]: [&str; 2], unit: &str, sum: &str, is_first: &str) -> String {
        let (function, at) = match self.inputs_are_wide {
            true => ("add_output_partials", self.layer.block_at(block, wide)),
            false => ("add_input_partials", self.layer.block_at(wide, block)),
        };
        format!("{function}(after({sum}, split.partials + {at}), {unit}, {sum}, {is_first});")
    }

    fn holding(&self, tuning: Tuning) -> String {
        let ((wide_at, narrow_at), rows) = (self.sides_at(), tuning.held_rows);
        // An empty split still takes one turn, to write its zeros.
        let end = "max(split.end, split.first + 1u)";
        let mut code = String::from("    var bias = vec4f(0.0);\n");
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
        let store = self.store(["wide", "block"], "unit", "sum", "row == split.first");
        format!("{code}        {store}\n    }}\n    }}\n    {}\n", self.store_bias("wide", "bias"))
    }

    fn summing(&self) -> String {
        let (wide_at, narrow_at) = self.sides_at();
        let (mut starts, mut sums, mut stores) = (String::new(), String::new(), String::new());
        let across = || {
            (0..self.wide.size)
                .map(|w| (w, self.wide.block("wide", w), self.wide.is_inside("wide", w)))
        };
        for (w, wide, is_inside) in across() {
            emit!(starts, "    var bias{w} = vec4f(0.0);");
            emit!(sums, "        let x{w} = by_sample(split, row, {wide_at}u + {wide});");
            emit!(sums, "        bias{w} += x{w} * vec4f(1.0);");
            emit!(
                stores,
                "    if {is_inside} {{ {} }}",
                self.store_bias(&wide, &format!("bias{w}"))
            );
        }
        for (place, unit) in self.narrow.units() {
            let (name, block) = (format!("{place}_{unit}"), self.narrow.block("narrow", place));
            let at = format!("unit_at(split_row_at(split, row), {narrow_at}u + {block}, {unit}u)");
            emit!(sums, "        let samples{name} = activations[{at}];");
            for (w, wide, is_inside) in across() {
                let sum = format!("g{name}_{w}");
                emit!(starts, "    var {sum} = vec4f(0.0);");
                emit!(sums, "        {sum} = multiply_column(x{w}, samples{name}, {sum});");
                let store = self.store([&wide, &block], &format!("{unit}u"), &sum, "true");
                emit!(
                    stores,
                    "    if {is_inside} && {} {{ {store} }}",
                    self.narrow.is_inside("narrow", place)
                );
            }
        }
        emit!(starts, "    for (var row = split.first; row < split.end; row += SPLITS) {{");
        format!("{starts}{sums}    }}\n{stores}")
    }
}
