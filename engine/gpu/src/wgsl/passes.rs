//! Generates a network's forward and backward passes, from the 4×4 blocks of `blocks.wgsl`.

use super::emit;
use super::tiles::{Tiling, hold, weights_at};
use crate::shape::Shape;

/// One sample's pass, in private memory.
pub(super) fn infer(shape: &Shape) -> String {
    let mut code = String::from("fn infer(network: u32, a0: Inputs) -> Head {\n");
    for (number, &layer) in shape.network.layers.iter().enumerate() {
        let next = number + 1;
        emit!(code, "    var a{next} = array<vec4f, {}>();", layer.outputs);
        for k in 0..layer.inputs {
            emit!(code, "    let x{number}_{k} = a{number}[{k}];");
        }
        emit!(code, "    for (var j = 0u; j < rolled({}u); j++) {{", layer.outputs);
        emit!(code, "        var y = weights[network + {}u + j];", layer.biases_at);
        for k in 0..layer.inputs {
            emit!(
                code,
                "        y = weigh(network + {}, x{number}_{k}, y);",
                weights_at(layer, "j", &format!("{k}u"))
            );
        }
        let output = if layer == shape.network.head() { "y" } else { "activate(y)" };
        emit!(code, "        a{next}[j] = {output};\n    }}");
    }
    emit!(code, "    return a{};\n}}", shape.network.layers.len());
    code
}

pub(super) fn forward(shape: &Shape) -> String {
    let mut code = String::from("fn forward(network: u32, row: u32) {\n");
    for &layer in &shape.network.layers {
        let activate = if layer == shape.network.head() { "" } else { "activate" };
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
        code += &product.code(shape);
    }
    code + "}\n"
}

pub(super) fn backward(shape: &Shape) -> String {
    let mut code = String::from("fn backward(network: u32, row: u32) {\n");
    for pair in shape.network.layers.windows(2).rev() {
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
        code += &product.code(shape);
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
