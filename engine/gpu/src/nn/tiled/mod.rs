//! Generates the passes that take a row of four samples through the layers, from the 4×4 blocks of
//! `weights.wgsl`.

mod gradients;

pub(super) use self::gradients::{gradient_jobs, layer_gradients};
use super::Networks;
use super::layers::{Layer, LayerNorm, Linear};
use super::tiles::{Tiling, each_unit, hold};
use crate::runtime::Tuning;
use crate::runtime::wgsl::emit;

pub(super) fn forward(networks: &Networks) -> String {
    let code = |layer: &Layer| match *layer {
        Layer::Linear(layer) => linear_forward(layer, networks.tuning),
        Layer::LayerNorm(layer) => layer_norm("normalize_row", layer),
    };
    let layers = networks.layers.iter();
    format!("fn forward(network: u32, row: u32) {{\n{}}}\n", String::from_iter(layers.map(code)))
}

/// Nothing needs the derivatives by the first layer's inputs.
pub(super) fn backward(networks: &Networks) -> String {
    let code = |layer: &Layer| match *layer {
        Layer::Linear(layer) => linear_backward(layer, networks.tuning),
        Layer::LayerNorm(layer) => layer_norm("normalize_row_backward", layer),
    };
    let layers = networks.layers[1..].iter().rev();
    format!("fn backward(network: u32, row: u32) {{\n{}}}\n", String::from_iter(layers.map(code)))
}

fn linear_forward(layer: Linear, tuning: Tuning) -> String {
    let activate = if layer.is_activated { "activate" } else { "" };
    let product = Product {
        from: (layer.inputs_at, layer.inputs),
        to: (layer.outputs_at, layer.outputs),
        start: &|j, unit| {
            let bias = format!("vec4f(weights[network + {}u + {j}][{unit}])", layer.biases_at);
            layer.start(bias, j, &format!("activations[unit_at(row, INPUT_BLOCKS + {j}, {unit})]"))
        },
        weights: &|j, unit, k| format!("weights[network + {} + {unit}]", layer.block_at(j, k)),
        finish: &|sum, _, _| format!("{activate}({sum})"),
    };
    product.code(tuning)
}

/// It goes on back through the activation function that gave the layer its inputs.
fn linear_backward(layer: Linear, tuning: Tuning) -> String {
    let product = Product {
        from: (layer.derivatives_at, layer.outputs),
        to: (layer.derivatives_at - layer.inputs, layer.inputs),
        start: &|_, _| "vec4f(0.0)".into(),
        weights: &|k, unit, j| {
            format!("weights_on_input(network + {}, {unit})", layer.block_at(j, k))
        },
        finish: &|sum, k, unit| {
            let at = format!("unit_at(row, {}u + {k}, {unit})", layer.inputs_at);
            format!("{sum} * activation_slope(activations[{at}])")
        },
    };
    product.code(tuning)
}

/// A call of one of the functions of `layer_norm.wgsl`.
fn layer_norm(function: &str, LayerNorm { of, at }: LayerNorm) -> String {
    let Linear { output_width, outputs_at, derivatives_at, .. } = of;
    let norm = format!("Norm({output_width}u, {outputs_at}u, {derivatives_at}u, {at}u)");
    format!("    {function}(network, row, {norm});\n")
}

/// Multiplies some blocks of a row by weights, into other blocks of that row. Its parts are given
/// a target block and a unit within it, as WGSL.
struct Product<'a> {
    /// The first block, and how many.
    from: (u32, u32),
    to: (u32, u32),
    /// What the unit's sum starts as.
    start: &'a dyn Fn(&str, &str) -> String,
    /// The unit's four weights on a source block, which comes last.
    weights: &'a dyn Fn(&str, &str, &str) -> String,
    /// What to store for a sum, which comes first.
    finish: &'a dyn Fn(&str, &str, &str) -> String,
}

impl Product<'_> {
    fn code(&self, tuning: Tuning) -> String {
        // Results that fit one summing tile need the source only once, so holding it gains nothing.
        match tuning.held_blocks > 0 && self.to.1 > tuning.summed_blocks {
            true => self.holding(tuning),
            false => self.summing(Tiling::new(self.to.1, tuning.summed_blocks)),
        }
    }

    /// Between one tile of the source and the next, the sums wait where the results will be.
    fn holding(&self, tuning: Tuning) -> String {
        let tiling = Tiling::new(self.from.1, tuning.held_blocks);
        let (Tiling { count, size, .. }, (first, blocks)) = (tiling, self.from);
        let source = |k: &str| {
            let block =
                format!("block_of(row, {first}u + min(tile * {size}u + {k}, {}u))", blocks - 1);
            match count * size > blocks {
                true => format!("f32(tile * {size}u + {k} < {blocks}u) * {block}"),
                false => block,
            }
        };
        let mut code = match count {
            1 => "    {\n    const tile = 0u;\n".into(),
            _ => format!("    for (var tile = 0u; tile < rolled({count}u); tile++) {{\n"),
        };
        code += &(hold(tuning, size, source) + &each_unit(self.to.1));
        emit!(code, "        let at = unit_at(row, {}u + block, unit);", self.to.0);
        emit!(code, "        var sum = {};", (self.start)("block", "unit"));
        emit!(code, "        if tile > 0u {{ sum = activations[at]; }}");
        for k in 0..size {
            let weights = (self.weights)("block", "unit", &tiling.block("tile", k));
            emit!(code, "        sum = multiply_column(x{k}, {weights}, sum);");
        }
        let result = (self.finish)("sum", "block", "unit");
        emit!(code, "        if tile == {}u {{ sum = {result}; }}", count - 1);
        code + "        activations[after(sum, at)] = sum;\n    }\n    }\n"
    }

    fn summing(&self, tiling: Tiling) -> String {
        let (mut starts, mut sums, mut stores) = (String::new(), String::new(), String::new());
        for (place, unit) in tiling.units() {
            let sum = format!("y{place}_{unit}");
            let (block, unit) = (tiling.block("tile", place), format!("{unit}u"));
            let weights = (self.weights)(&block, &unit, "k");
            let at = format!("unit_at(row, {}u + {block}, {unit})", self.to.0);
            emit!(starts, "        var {sum} = {};", (self.start)(&block, &unit));
            emit!(sums, "            {sum} = multiply_column(x, {weights}, {sum});");
            emit!(stores, "        activations[{at}] = {};", (self.finish)(&sum, &block, &unit));
        }
        let tiles = tiling.count;
        let mut code =
            format!("    for (var tile = 0u; tile < rolled({tiles}u); tile++) {{\n{starts}");
        emit!(code, "        for (var k = 0u; k < rolled({}u); k++) {{", self.from.1);
        emit!(code, "            let x = block_of(row, {}u + k);", self.from.0);
        emit!(code, "{sums}        }}\n{stores}    }}");
        code
    }
}
