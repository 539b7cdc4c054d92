//! Generates one sample's passes through a network, in private memory.

use super::emit;
use super::tiles::weights_at;
use crate::network::Layer;
use crate::shape::Shape;

pub(super) fn infer(shape: &Shape, name: &str) -> String {
    let (forward, last) = (forward(shape), shape.network.layers.len());
    format!("fn {name}(network: u32, a0: Inputs) -> Head {{\n{forward}    return a{last};\n}}\n")
}

pub(super) fn slopes(shape: &Shape) -> String {
    let last = shape.network.layers.len();
    let mut code = String::from(
        "fn value_and_slopes(network: u32, a0: Inputs, wants_slopes: bool) -> Sloped {\n",
    );
    code += &forward(shape);
    emit!(code, "    if !wants_slopes {{ return Sloped(a{last}[0].x, Inputs()); }}");
    // Each layer's derivatives take the place of its outputs, or the widest would pass Safari's 8 KB.
    emit!(code, "    let value = a{last}[0].x;\n    a{last} = Head();\n    a{last}[0].x = 1.0;");
    emit!(code, "    var by_input = Inputs();");
    for (number, &layer) in shape.network.layers.iter().enumerate().rev() {
        (0..layer.outputs)
            .for_each(|j| emit!(code, "    let e{number}_{j} = a{}[{j}];", number + 1));
        emit!(
            code,
            "    for (var k = 0u; k < rolled({}u); k++) {{\n        var sum = vec4f(0.0);",
            layer.inputs
        );
        for j in 0..layer.outputs {
            let at = weights_at(layer, &format!("{j}u"), "k");
            emit!(
                code,
                "        sum = multiply_column(weight_block(network + {at}), e{number}_{j}, sum);"
            );
        }
        match number {
            0 => emit!(code, "        by_input[k] = sum;\n    }}"),
            _ => {
                emit!(code, "        a{number}[k] = sum * activation_slope(a{number}[k]);\n    }}")
            }
        }
    }
    code + "    return Sloped(value, by_input);\n}\n"
}

/// From `a0` to each layer's outputs: `a1`, `a2`, ...
fn forward(shape: &Shape) -> String {
    let (network, mut code) = (&shape.network, String::new());
    for (number, &layer) in network.layers.iter().enumerate() {
        let (next, is_hidden) = (number + 1, layer != network.head());
        emit!(code, "    var a{next} = array<vec4f, {}>();", layer.outputs);
        for k in 0..layer.inputs {
            emit!(code, "    let x{number}_{k} = a{number}[{k}];");
        }
        emit!(code, "    for (var j = 0u; j < rolled({}u); j++) {{", layer.outputs);
        emit!(code, "        var y = weights[network + {}u + j];", layer.biases_at);
        for k in 0..layer.inputs {
            let at = weights_at(layer, "j", &format!("{k}u"));
            emit!(code, "        y = weigh(network + {at}, x{number}_{k}, y);");
        }
        let output = if is_hidden && !network.is_normed() { "activate(y)" } else { "y" };
        emit!(code, "        a{next}[j] = {output};\n    }}");
        if is_hidden && network.is_normed() {
            code += &layer_norm(&format!("a{next}"), layer, network.widths()[next]);
        }
    }
    code
}

/// And the activation after it. Padding has a sum, a scale and a shift of zero.
fn layer_norm(sums: &str, Layer { outputs, norm_at, .. }: Layer, width: usize) -> String {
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
        let shrink = inverseSqrt(squares / {width}.0 + NORM_FLOOR);
        for (var j = 0u; j < {outputs}u; j++) {{
            let at = network + NORM_AT + {norm_at}u + j;
            {sums}[j] = activate(weights[at] * {sums}[j] * shrink + weights[at + {outputs}u]);
        }}
    }}\n"
    )
}
