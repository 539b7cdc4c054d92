//! Generates one sample's passes through a network, in an invocation's own memory.

use super::layers::{Layer, LayerNorm, Linear};
use super::{BackEnd, Networks};
use crate::runtime::wgsl::{emit, repeat};

/// With more blocks of inputs, lavapipe takes seconds to compile four outputs' sums.
const MAX_SHORT_BLOCKS: u32 = 16;
/// With more, `infer_own` loops over a layer's inputs.
const MAX_SCATTERED_BLOCKS: u32 = 8;

pub(super) fn infer(networks: &Networks) -> String {
    let (forward, last) = (forward(networks), networks.head().number + 1);
    format!("fn infer(network: u32, a0: Features) -> Head {{\n{forward}    return a{last};\n}}\n")
}

/// Defines `infer_own`, for a network that differs from one invocation to the next. Each such load takes a software
/// adapter milliseconds to compile, so wide layers stay in loops.
pub(super) fn infer_own(networks: &Networks) -> String {
    let code = |layer: &Layer| match *layer {
        Layer::Linear(layer) if layer.inputs > MAX_SCATTERED_BLOCKS => linear_in_loops(layer),
        Layer::Linear(layer) => linear(layer),
        Layer::LayerNorm(layer) => layer_norm(layer),
    };
    let (forward, last) =
        (String::from_iter(networks.layers.iter().map(code)), networks.head().number + 1);
    format!(
        "fn infer_own(network: u32, given: Inputs) -> Head {{\n    var a0 = given;\n{forward}    return a{last};\n}}\n"
    )
}

fn linear_in_loops(layer: Linear) -> String {
    let (number, next, at) = (layer.number, layer.number + 1, layer.block_at("j", "k"));
    let sum = repeat(
        "k",
        layer.inputs,
        &format!("        y = weigh(network + {at}, a{number}[k], y);\n"),
    );
    let output = if layer.is_activated { "activate(y)" } else { "y" };
    let block = format!("        var y = {};\n{sum}        a{next}[j] = {output};\n", start(layer));
    format!(
        "    var a{next} = array<vec4f, {}>();\n{}",
        layer.outputs,
        repeat("j", layer.outputs, &block)
    )
}

/// From `a0` to each linear layer's outputs: `a1`, `a2`, and so on.
fn forward(networks: &Networks) -> String {
    let code = |layer: &Layer| match *layer {
        Layer::Linear(layer)
            if networks.back_end == BackEnd::Banded && layer.inputs > MAX_SHORT_BLOCKS =>
        {
            linear_by_unit(layer)
        }
        Layer::Linear(layer) => linear(layer),
        Layer::LayerNorm(layer) => layer_norm(layer),
    };
    let features = if networks.memory_blocks() > 0 { "    var features = a0;\n" } else { "" };
    features.to_owned() + &String::from_iter(networks.layers.iter().map(code))
}

/// What the block `j` of a layer's sums starts as.
fn start(layer: Linear) -> String {
    let bias = format!("weights[network + {}u + j]", layer.biases_at);
    layer.start(bias, "j", "features[min(INPUT_BLOCKS + j, FEATURE_BLOCKS - 1u)]")
}

fn linear(layer: Linear) -> String {
    let (number, next, mut code) = (layer.number, layer.number + 1, String::new());
    emit!(code, "    var a{next} = array<vec4f, {}>();", layer.outputs);
    for k in 0..layer.inputs {
        emit!(code, "    let x{number}_{k} = a{number}[{k}];");
    }
    let mut block = format!("        var y = {};\n", start(layer));
    for k in 0..layer.inputs {
        let at = layer.block_at("j", &format!("{k}u"));
        emit!(block, "        y = weigh(network + {at}, x{number}_{k}, y);");
    }
    let output = if layer.is_activated { "activate(y)" } else { "y" };
    emit!(block, "        a{next}[j] = {output};");
    code + &repeat("j", layer.outputs, &block)
}

/// It writes out one output's sum in place of four, which lavapipe compiles four times as fast.
fn linear_by_unit(layer: Linear) -> String {
    let (number, next, mut code) = (layer.number, layer.number + 1, String::new());
    emit!(code, "    var a{next} = array<vec4f, {}>();", layer.outputs);
    for k in 0..layer.inputs {
        emit!(code, "    let x{number}_{k} = a{number}[{k}];");
    }
    emit!(code, "    for (var j = 0u; j < rolled({}u); j++) {{", layer.outputs);
    emit!(code, "        var y = {};", start(layer));
    emit!(
        code,
        "        for (var unit = 0u; unit < rolled({}u); unit++) {{",
        layer.output_width.min(4)
    );
    emit!(
        code,
        "            let at = non_negative(network + {} + unit);",
        layer.block_at("j", "0u")
    );
    emit!(code, "            var sum = vec4f(0.0);");
    for k in 0..layer.inputs {
        emit!(code, "            sum = fma(weights[at + {}u], x{number}_{k}, sum);", 4 * k);
        // As in `finish_here`, a store that never happens keeps the loads among the multiplications.
        if k % 2 == 1 {
            emit!(code, "            if args.zero != 0u {{ a{next}[0] = sum * sum + sum; }}");
        }
    }
    emit!(
        code,
        "            y += select(vec4f(0.0), vec4f(dot(sum, vec4f(1.0))), vec4u(0u, 1u, 2u, 3u) == vec4u(unit));"
    );
    let output = if layer.is_activated { "activate(y)" } else { "y" };
    emit!(code, "        }}\n        a{next}[j] = {output};\n    }}");
    code
}

/// Padding has a sum, a scale and a shift of zero.
fn layer_norm(LayerNorm { of, at }: LayerNorm) -> String {
    let (sums, outputs, width) = (format!("a{}", of.number + 1), of.outputs, of.output_width);
    format!(
        "    {{
        var total = vec4f(0.0);
        for (var j = 0u; j < {outputs}u; j++) {{ total += {sums}[j]; }}
        let mean = dot(total, vec4f(1.0)) / {width}.0;
        var squares = 0.0;
        for (var j = 0u; j < {outputs}u; j++) {{
            {sums}[j] = ({sums}[j] - mean) * units_below(j, {width}u);
            squares += dot({sums}[j], {sums}[j]);
        }}
        let shrink = inverseSqrt(squares / {width}.0 + NORM_EPSILON);
        for (var j = 0u; j < {outputs}u; j++) {{
            let at = network + NORM_AT + {at}u + j;
            {sums}[j] = activate(weights[at] * {sums}[j] * shrink + weights[at + {outputs}u]);
        }}
    }}\n"
    )
}

pub(super) fn slopes(networks: &Networks) -> String {
    let (last, mut code) = (networks.head().number + 1, String::new());
    emit!(code, "fn value_and_slopes(network: u32, a0: Inputs, wants_slopes: bool) -> Sloped {{");
    code += &forward(networks);
    emit!(code, "    if !wants_slopes {{ return Sloped(a{last}[0].x, Inputs()); }}");
    // Each layer's derivatives take the place of its outputs, or the widest would pass Safari's 8 KB.
    emit!(code, "    let value = a{last}[0].x;\n    a{last} = Head();\n    a{last}[0].x = 1.0;");
    emit!(code, "    var by_input = Inputs();");
    for layer in networks.layers.iter().rev() {
        let layer = layer.linear().expect("slopes are taken through linear layers alone");
        let number = layer.number;
        for j in 0..layer.outputs {
            emit!(code, "    let e{number}_{j} = a{}[{j}];", number + 1);
        }
        emit!(code, "    for (var k = 0u; k < rolled({}u); k++) {{", layer.inputs);
        emit!(code, "        var sum = vec4f(0.0);");
        for j in 0..layer.outputs {
            let block =
                format!("weight_block(network + {})", layer.block_at(&format!("{j}u"), "k"));
            emit!(code, "        sum = multiply_column({block}, e{number}_{j}, sum);");
        }
        match number {
            0 => emit!(code, "        by_input[k] = sum;"),
            _ => emit!(code, "        a{number}[k] = sum * activation_slope(a{number}[k]);"),
        }
        emit!(code, "    }}");
    }
    code + "    return Sloped(value, by_input);\n}\n"
}
