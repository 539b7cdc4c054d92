//! Declares the variables that hold weights and their gradient, and moves those to and from buffers.

use crate::nn::layers::Linear;
use crate::nn::tiles::{by_number, fill};
use crate::runtime::wgsl::emit;

/// Weights and their sums come in fours, and the rest are single numbers.
fn kind(name: &str) -> &'static str {
    if name.starts_with("bias") || name.starts_with("all") { "f32" } else { "vec4f" }
}

pub(super) fn declare(name: &str, count: u32) -> String {
    (0..count).map(|k| format!("var<private> {name}{k}: {};\n", kind(name))).collect()
}

/// The number between a stripe and a unit of the other side, among vec4s that hold `blocks` for each stripe.
pub(super) fn held(name: &str, blocks: u32, stripe: u32, unit: u32) -> String {
    format!("{name}{}[{}]", stripe * blocks + unit / 4, unit % 4)
}

/// Declares a layer's variables, and returns the statements that load them through `function`.
pub(super) fn hold(
    declarations: &mut String,
    name: &str,
    layer: Linear,
    count: u32,
    function: &str,
) -> String {
    let n = layer.number;
    *declarations += &declare(&format!("{name}{n}_"), count);
    fill(&format!("{name}{n}_"), count, &format!("{function}(network, layer{n}, k)"))
}

/// Declares a layer's sums, and returns the statements that store them through `function`.
pub(super) fn release(
    declarations: &mut String,
    name: &str,
    layer: Linear,
    count: u32,
    function: &str,
) -> String {
    let n = layer.number;
    *declarations += &declare(&format!("{name}{n}_"), count);
    let mut code = format!("    for (var k = 0u; k < rolled({count}u); k++) {{\n");
    emit!(code, "        var sum = {}();", kind(name));
    emit!(code, "        {}", by_number(0..count, &|k| format!("sum = {name}{n}_{k};")));
    emit!(code, "        {function}(partials, layer{n}, k, sum);\n    }}");
    code
}
