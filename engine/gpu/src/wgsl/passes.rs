//! Generates a network's forward and backward passes, from the 4×4 blocks of `blocks.wgsl`.

use super::emit;
use super::tiles::{Tiling, hold, weights_at};
use crate::network::Layer;
use crate::shape::Shape;

pub(super) fn forward(shape: &Shape) -> String {
    let mut code = String::from("fn forward(network: u32, row: u32) {\n");
    for (number, &layer) in shape.network.layers.iter().enumerate() {
        let is_plain = layer != shape.network.head() && !shape.network.is_normed();
        let activate = if is_plain { "activate" } else { "" };
        let product = Product {
            from: (layer.inputs_at, layer.inputs),
            to: (layer.outputs_at, layer.outputs),
            start: &|j, unit| {
                format!("vec4f(weights[network + {}u + {j}][{unit}])", layer.biases_at)
            },
            weights: &|j, unit, k| {
                format!("weights[network + {} + {unit}]", weights_at(layer, j, k))
            },
            finish: &|sum, _, _| format!("{activate}({sum})"),
        };
        code += &(product.code(shape) + &norm(shape, "normalize_row", number));
    }
    code + "}\n"
}

/// A call of one of the functions of `layer_norm.wgsl`, if the layer has a LayerNorm.
fn norm(shape: &Shape, function: &str, number: usize) -> String {
    let (network, layer) = (&shape.network, shape.network.layers[number]);
    if !network.is_normed() || layer == network.head() {
        return String::new();
    }
    let (width, Layer { outputs_at, derivatives_at, norm_at, .. }) =
        (network.widths()[number + 1], layer);
    format!(
        "    {function}(network, row, Norm({width}u, {outputs_at}u, {derivatives_at}u, {norm_at}u));\n"
    )
}

pub(super) fn backward(shape: &Shape) -> String {
    let mut code = String::from("fn backward(network: u32, row: u32) {\n");
    for (number, pair) in shape.network.layers.windows(2).enumerate().rev() {
        let (below, layer) = (pair[0], pair[1]);
        let product = Product {
            from: (layer.derivatives_at, layer.outputs),
            to: (below.derivatives_at, below.outputs),
            start: &|_, _| "vec4f(0.0)".into(),
            weights: &|k, unit, j| {
                format!("weights_on_input(network + {}, {unit})", weights_at(layer, j, k))
            },
            finish: &|sum, k, unit| {
                format!(
                    "{sum} * activation_slope(activations[unit_at(row, {}u + {k}, {unit})])",
                    below.outputs_at
                )
            },
        };
        code += &(product.code(shape) + &norm(shape, "normalize_row_backward", number));
    }
    code + "}\n"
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
    fn code(&self, shape: &Shape) -> String {
        match self.from.1 <= shape.tuning.held_blocks {
            true => self.holding(),
            false => self.summing(Tiling::new(self.to.1, shape.tuning.summed_blocks)),
        }
    }

    fn source(&self) -> String {
        format!("block_of(row, {}u + k)", self.from.0)
    }

    fn holding(&self) -> String {
        let mut code = format!("    {{\n{}", hold(self.from.1, &self.source()));
        emit!(code, "    for (var number = 0u; number < rolled({}u); number++) {{", 4 * self.to.1);
        emit!(code, "        let block = number / 4u;\n        let unit = number % 4u;");
        emit!(code, "        var sum = {};", (self.start)("block", "unit"));
        for k in 0..self.from.1 {
            emit!(
                code,
                "        sum = multiply_column(x{k}, {}, sum);",
                (self.weights)("block", "unit", &format!("{k}u"))
            );
        }
        emit!(code, "        let result = {};", (self.finish)("sum", "block", "unit"));
        emit!(
            code,
            "        activations[after(result, unit_at(row, {}u + block, unit))] = result;",
            self.to.0
        );
        code + "    }\n    }\n"
    }

    fn summing(&self, tiling: Tiling) -> String {
        let (mut starts, mut sums, mut stores) = (String::new(), String::new(), String::new());
        for (place, unit) in
            (0..tiling.size).flat_map(|place| (0..4).map(move |unit| (place, unit)))
        {
            let (sum, block, unit) =
                (format!("y{place}_{unit}"), tiling.block("tile", place), format!("{unit}u"));
            emit!(starts, "        var {sum} = {};", (self.start)(&block, &unit));
            emit!(
                sums,
                "            {sum} = multiply_column(x, {}, {sum});",
                (self.weights)(&block, &unit, "k")
            );
            emit!(
                stores,
                "        activations[unit_at(row, {}u + {block}, {unit})] = {};",
                self.to.0,
                (self.finish)(&sum, &block, &unit)
            );
        }
        let mut code = format!(
            "    for (var tile = 0u; tile < rolled({}u); tile++) {{\n{starts}",
            tiling.count
        );
        emit!(code, "        for (var k = 0u; k < rolled({}u); k++) {{", self.from.1);
        emit!(code, "            let x = {};\n{sums}        }}\n{stores}    }}", self.source());
        code
    }
}
