//! The back end for small networks on SwiftShader. Each invocation copies the weights to its private memory, and
//! takes its samples through them one at a time, with each block's multiplication written out.
//!
//! SwiftShader takes 23 cycles to load a number, unless it is at a constant place in private memory: then it takes 2.
//!
//! Linear layer `n` takes the blocks `x{n}_`, and `d{n}_` are the derivatives by its sums.

use super::Networks;
use super::layers::Linear;
use super::tiles::SLOPES_OPENING;
use crate::runtime::wgsl::emit;

/// The invocations that SwiftShader runs as one.
pub(super) const GROUP: u32 = 4;
/// An invocation takes as long to load its weights and store its sums as to do about 3 rows.
const SPLIT_ROWS: u32 = 16;
const MAX_SPLITS: u32 = 128;

pub(super) fn splits(networks: &Networks) -> u32 {
    (networks.chunk_rows() / SPLIT_ROWS).clamp(1, MAX_SPLITS).next_multiple_of(GROUP)
}

/// The modules that differ from the tiled back end's.
pub(super) fn generated(networks: &Networks, name: &str) -> Option<String> {
    let (imports, code) = match name {
        "infer_together" => ("nn/private/weights", forward(networks)),
        "infer_in_step" => ("generated/infer_together", String::new()),
        "slopes" => ("nn/slopes generated/infer_together", slopes(networks)),
        "backpropagation" => {
            ("nn/private/backpropagation generated/infer_together", gradient(networks))
        }
        _ => return None,
    };
    Some(format!("#import {imports}\n{code}"))
}

/// Defines `infer_together`, which leaves each hidden layer's outputs for the way back. Its sums have the order
/// of `single`'s, so a replay repeats an evaluation to the bit.
fn forward(networks: &Networks) -> String {
    let (mut code, mut body) = (String::new(), named(0, networks.input_blocks(), "inputs"));
    for layer in networks.linears() {
        let (n, next) = (layer.number, layer.number + 1);
        for j in 0..layer.outputs {
            let mut sums = format!("own_weights[{}]", layer.biases_at + j);
            if j < layer.remembered {
                sums += &format!(" + inputs[{}]", layer.inputs + j);
            }
            for (k, input) in (0..layer.input_width).map(|unit| (unit / 4, unit % 4)) {
                let weight =
                    |unit| format!("own_weights[{}][{input}]", layer.slot(4 * j + unit, k));
                let (weights, name) =
                    ([0, 1, 2, 3].map(weight).join(", "), format!("sum{n}_{j}_{k}_{input}"));
                emit!(
                    body,
                    "    let {name} = fma(vec4f({weights}), vec4f(x{n}_{k}[{input}]), {sums});"
                );
                sums = name;
            }
            if layer.is_activated {
                emit!(code, "var<private> kept{next}_{j}: vec4f;");
                emit!(
                    body,
                    "    let x{next}_{j} = activate({sums});\n    kept{next}_{j} = x{next}_{j};"
                );
            } else {
                emit!(body, "    head[{j}] = {sums};");
            }
        }
    }
    emit!(code, "fn infer_together(network: u32, inputs: Features) -> Head {{");
    format!("{code}    var head = Head();\n{body}    return head;\n}}\n")
}

/// Defines `add_to_gradient`, which follows `infer_together`.
fn gradient(networks: &Networks) -> String {
    let mut code =
        String::from("fn add_to_gradient(inputs: Features, by_head: Head, slopes: u32) {\n");
    code += &(named(0, networks.input_blocks(), "inputs") + &backward(networks));
    (0..networks.memory_blocks())
        .for_each(|j| emit!(code, "    keep_slopes(slopes + {j}u, d0_{j});"));
    for layer in networks.linears() {
        let n = layer.number;
        (0..layer.outputs)
            .for_each(|j| emit!(code, "    own_sums[{}] += d{n}_{j};", layer.biases_at + j));
        for (output, k) in
            (0..layer.output_width).flat_map(|output| (0..layer.inputs).map(move |k| (output, k)))
        {
            emit!(
                code,
                "    own_sums[{}] += x{n}_{k} * {};",
                layer.slot(output, k),
                layer.derivative(output)
            );
        }
    }
    code + "}\n"
}

/// Defines `value_and_slopes`.
fn slopes(networks: &Networks) -> String {
    let (first, mut code) = (networks.first(), String::from(SLOPES_OPENING));
    code += &backward(networks);
    for k in networks.observations() as u32 / 4..first.inputs {
        emit!(code, "    found.by_input[{k}] = {};", first.by_inputs(k));
    }
    code + "    return found;\n}\n"
}

/// From `by_head` and what the way forward kept, to every layer's derivatives and hidden inputs.
fn backward(networks: &Networks) -> String {
    let (head, mut code) = (networks.head(), String::new());
    (0..head.outputs).for_each(|j| emit!(code, "    let d{}_{j} = by_head[{j}];", head.number));
    for layer in networks.linears().rev().filter(|layer| layer.number > 0) {
        let (n, below) = (layer.number, layer.number - 1);
        for k in 0..layer.inputs {
            emit!(code, "    let x{n}_{k} = kept{n}_{k};");
            emit!(
                code,
                "    let d{below}_{k} = activation_slope(x{n}_{k}) * {};",
                layer.by_inputs(k)
            );
        }
    }
    code
}

fn named(layer: usize, blocks: u32, array: &str) -> String {
    (0..blocks).map(|k| format!("    let x{layer}_{k} = {array}[{k}];\n")).collect()
}

/// It adds in pairs, since browsers limit how deep an expression may be.
fn sum_of(count: u32, term: impl Fn(u32) -> String) -> String {
    let mut terms = Vec::from_iter((0..count).map(term));
    while terms.len() > 1 {
        terms = terms.chunks(2).map(|pair| format!("({})", pair.join(" + "))).collect();
    }
    terms.concat()
}

impl Linear {
    /// Where one output's weights on a block of inputs are.
    fn slot(self, output: u32, block: u32) -> u32 {
        self.weights_at + 4 * (output / 4 * self.inputs + block) + output % 4
    }

    fn derivative(self, output: u32) -> String {
        format!("d{}_{}[{}]", self.number, output / 4, output % 4)
    }

    /// The derivatives by a block of its inputs.
    fn by_inputs(self, block: u32) -> String {
        let term = |output| {
            format!("own_weights[{}] * {}", self.slot(output, block), self.derivative(output))
        };
        sum_of(self.output_width, term)
    }
}
