//! Generates the passes of `resident/stripes.wgsl`, with each weight's multiplication written out.
//!
//! Lavapipe spends 12 to 45 instructions on a load or a store, and one on a variable. So here no
//! activation reaches memory, and a workgroup loads each weight once.
//!
//! Layer `n` has these variables:
//!
//! | Name | Holds |
//! | --- | --- |
//! | `out{n}_`, `in{n}_` | Its weights by output, for the way forward, and by input, for the way back |
//! | `bias{n}_`, `y{n}_`, `d{n}_` | By stripe: its biases, one sample's outputs, and the loss's derivatives |
//! | `all_y{n}_`, `all_d{n}_` | The last two, by sample and stripe |
//! | `sum{n}_`, `bias_sum{n}_` | Its gradient: by output in the first layer, and by input in the rest |

use std::ops::Range;

use super::Networks;
use super::layers::Linear;
use super::tiles::{SLOPES_OPENING, by_number, fill};
use crate::runtime::STRIPE;
use crate::runtime::wgsl::{emit, unpacked};

/// It loops over the workgroup's samples. Unrolled, the passes would overflow a processor's code cache.
const EACH_SAMPLE: &str = "for (var k = 0u; k < rolled(GROUP); k++)";

/// With more weights between hidden layers, bands are faster, and compile in half the time. A population
/// cannot use them.
const MAX_WIDE_WEIGHTS: u32 = 64 * 64;

pub(super) fn is_worthwhile(networks: &Networks) -> bool {
    let wide_weights = 4 * (networks.head().weights_at - networks.first_weights());
    wide_weights <= MAX_WIDE_WEIGHTS || networks.workload.members > 0
}

/// The modules that differ from the tiled back end's.
pub(super) fn generated(networks: &Networks, name: &str) -> Option<String> {
    let (imports, code) = match name {
        "infer_together" => ("nn/resident/stripes", forward(networks)),
        "slopes" => ("nn/slopes generated/backward", slopes(networks)),
        "backpropagation" => ("nn/resident/backpropagation generated/backward", gradient(networks)),
        "backward" => ("generated/infer_together", backward(networks)),
        _ => return None,
    };
    Some(format!("#import {imports}\n{code}"))
}

/// The hidden layers, and the head.
fn layers(networks: &Networks) -> (Vec<Linear>, Linear) {
    (networks.linears().take(networks.head().number).collect(), networks.head())
}

/// Defines `hold_weights` and `infer_together`.
fn forward(networks: &Networks) -> String {
    let (hidden, head) = layers(networks);
    let (mut code, mut loads) = (String::new(), String::new());
    for Linear { number: n, inputs, outputs, weights_at, biases_at, .. } in networks.linears() {
        emit!(code, "const layer{n} = Layer({inputs}u, {outputs}u, {weights_at}u, {biases_at}u);");
    }
    for layer in &hidden {
        let (n, stripes) = (layer.number, layer.stripes().end);
        code += &declare(&format!("all_y{n}_"), "f32", STRIPE * stripes);
        loads += &layer.hold(&mut code, "out", layer.by_output(), "weights_by_output");
        loads += &layer.hold(&mut code, "bias", stripes, "bias_of");
    }
    loads += &head.hold(&mut code, "in", head.by_input(), "weights_by_input");
    emit!(code, "fn hold_weights(network: u32, local: u32) {{");
    emit!(code, "    stripe_place = local;\n{loads}}}");

    emit!(code, "fn infer_together(network: u32, observation: Features) -> Head {{");
    let [before, within] = hidden[0].hidden_state();
    emit!(code, "{before}    var head = Head();\n    {EACH_SAMPLE} {{\n{within}");
    code.extend(hidden.iter().map(|layer| layer.forward()));
    code += &head.head_forward();
    emit!(code, "    {}\n    }}", by_sample(&hidden, "y", |all, one| format!("{all} = {one};")));
    for block in 0..head.outputs {
        emit!(code, "    head[{block}] += weights[network + {}u];", head.biases_at + block);
    }
    code + "    return head;\n}\n"
}

/// Defines `hold_for_backward`, and `backward`, which follows `infer_together`.
fn backward(networks: &Networks) -> String {
    let (hidden, head) = layers(networks);
    let (mut code, mut loads, mut outputs) = (String::new(), String::new(), String::new());
    for layer in &hidden {
        let n = layer.number;
        code += &declare(&format!("all_d{n}_"), "f32", STRIPE * layer.stripes().end);
        layer.stripes().for_each(|j| emit!(outputs, "    var y{n}_{j} = 0.0;"));
        if n > 0 {
            loads += &layer.hold(&mut code, "in", layer.by_input(), "weights_by_input");
        }
    }
    emit!(code, "fn hold_for_backward(network: u32) {{\n{loads}}}");

    emit!(code, "fn backward(by_head: Head) {{\n    {EACH_SAMPLE} {{\n{outputs}");
    emit!(code, "    {}", by_sample(&hidden, "y", |all, one| format!("{one} = {all};")));
    code += &head.backward(|unit| of_sample("by_head", unit));
    for layer in hidden[1..].iter().rev() {
        code += &layer.backward(|unit| broadcast(&format!("d{}_", layer.number), 0, unit));
    }
    let stores = by_sample(&hidden, "d", |all, one| format!("{all} = {one};"));
    format!("{code}    {stores}\n    }}\n}}\n")
}

/// Defines `value_and_slopes`, from `infer_together` and `backward`.
fn slopes(networks: &Networks) -> String {
    let (first, mut code) = (networks.first(), String::from(SLOPES_OPENING));
    emit!(code, "    backward(by_head);");
    for block in networks.observations() as u32 / 4..first.inputs {
        for sample in 0..STRIPE {
            let start = sample * first.stripes().end;
            let term = |j| format!("out0_{} * all_d0_{}", j * first.inputs + block, start + j);
            let sum = first.stripes().map(term).collect::<Vec<_>>().join(" + ");
            let slope = format!("found.by_input[{block}]");
            let is_own = format!("stripe_place == {sample}u");
            emit!(code, "    {slope} = select({slope}, stripe_sum({sum}), {is_own});");
        }
    }
    code + "    return found;\n}\n"
}

/// Defines `add_to_gradient`, which follows `backward`, `store_gradient` and `store_memory_slopes`.
fn gradient(networks: &Networks) -> String {
    let (hidden, head) = layers(networks);
    let (mut code, mut sums, mut stores) = (String::new(), String::new(), String::new());
    let owned = |name| {
        move |sample: u32, unit: u32| {
            format!("subgroupBroadcast({}, {sample}u)", unpacked(name, unit as usize))
        }
    };
    for layer in &hidden {
        let (n, stripes) = (layer.number, layer.stripes().end);
        if n == 0 {
            stores += &layer.release(&mut code, "sum", layer.by_output(), "add_by_output");
            sums +=
                &outer_products(0, ("all_d0_", stripes), layer.input_width, owned("observation"));
        } else {
            stores += &layer.release(&mut code, "sum", layer.by_input(), "add_by_input");
            let all = format!("all_d{n}_");
            sums +=
                &layer.by_input_products(|sample, unit| broadcast(&all, sample * stripes, unit));
        }
        stores += &layer.release(&mut code, "bias_sum", stripes, "add_bias");
        for j in layer.stripes() {
            let each: Vec<_> =
                (0..STRIPE).map(|sample| format!("all_d{n}_{}", sample * stripes + j)).collect();
            emit!(sums, "    bias_sum{n}_{j} += {};", each.join(" + "));
        }
    }
    stores += &head.release(&mut code, "sum", head.by_input(), "add_by_input");
    sums += &head.by_input_products(owned("by_head"));
    emit!(code, "fn add_to_gradient(observation: Features, by_head: Head) {{\n{sums}}}");
    code += &hidden[0].memory_slopes();
    emit!(code, "fn store_gradient(partials: u32) {{\n{stores}}}");
    code
}

fn stripes(blocks: u32) -> Range<u32> {
    0..(4 * blocks).div_ceil(STRIPE)
}

/// Biases are single numbers, and weights come in fours.
fn kind(name: &str) -> &'static str {
    if name.starts_with("bias") { "f32" } else { "vec4f" }
}

fn declare(name: &str, kind: &str, count: u32) -> String {
    (0..count).map(|k| format!("var<private> {name}{k}: {kind};\n")).collect()
}

/// One number of the array `name` of sample `k`, in every invocation.
fn of_sample(name: &str, unit: u32) -> String {
    format!("subgroupShuffle({}, k)", unpacked(name, unit as usize))
}

/// One unit of the striped variables that start at `{name}{first}`, in every invocation.
fn broadcast(name: &str, first: u32, unit: u32) -> String {
    format!("subgroupBroadcast({name}{}, {}u)", first + unit / STRIPE, unit % STRIPE)
}

/// The number between a stripe and a unit of the other side, among vec4s that hold `blocks` for each stripe.
fn held(name: &str, blocks: u32, stripe: u32, unit: u32) -> String {
    format!("{name}{}[{}]", stripe * blocks + unit / 4, unit % 4)
}

/// Moves each layer's `y` or `d` to or from the place of sample `k`.
fn by_sample(hidden: &[Linear], name: &str, assign: fn(String, String) -> String) -> String {
    by_number(0..STRIPE, &|sample| {
        let each = hidden.iter().flat_map(|layer| layer.stripes().map(move |j| (layer, j)));
        each.map(|(layer, j)| {
            let (n, place) = (layer.number, sample * layer.stripes().end + j);
            assign(format!("all_{name}{n}_{place}"), format!("{name}{n}_{j}"))
        })
        .collect()
    })
}

/// Adds to layer `n`'s sums each sample's `striped` values times each of the `units` that `other` gives.
fn outer_products(
    n: usize,
    (striped, stripes): (&str, u32),
    units: u32,
    other: impl Fn(u32, u32) -> String,
) -> String {
    let mut code = String::new();
    for unit in 0..units {
        emit!(code, "    {{");
        (0..STRIPE).for_each(|sample| emit!(code, "    let x{sample} = {};", other(sample, unit)));
        for j in 0..stripes {
            let sum = held(&format!("sum{n}_"), units.div_ceil(4), j, unit);
            let add =
                |sum, sample| format!("fma(x{sample}, {striped}{}, {sum})", sample * stripes + j);
            emit!(code, "    {sum} = {};", (0..STRIPE).fold(sum.clone(), add));
        }
        emit!(code, "    }}");
    }
    code
}

/// Multiplies the `units` that `other` gives by the held `weights`, into `{sums}{stripe}`. Each is a pair
/// of sums, and units go in the outer loop, so that a processor has many chains to work on side by side.
fn products(
    sums: &str,
    (weights, stripes): (&str, u32),
    units: u32,
    other: impl Fn(u32) -> String,
) -> String {
    let mut code = String::new();
    (0..stripes).for_each(|j| emit!(code, "    var {sums}{j} = vec2f(0.0);"));
    for unit in 0..units {
        emit!(code, "    {{\n    let x = {};", other(unit));
        for j in 0..stripes {
            let (sum, weight) =
                (format!("{sums}{j}[{}]", unit % 2), held(weights, units.div_ceil(4), j, unit));
            emit!(code, "    {sum} = fma({weight}, x, {sum});");
        }
        emit!(code, "    }}");
    }
    code
}

impl Linear {
    /// The stripes of its outputs.
    fn stripes(self) -> Range<u32> {
        stripes(self.outputs)
    }

    /// How many vec4s hold the weights by output.
    fn by_output(self) -> u32 {
        self.stripes().end * self.inputs
    }

    fn by_input(self) -> u32 {
        stripes(self.inputs).end * self.outputs
    }

    /// Declares variables, and returns the statements that load them through `function`.
    fn hold(self, declarations: &mut String, name: &str, count: u32, function: &str) -> String {
        let n = self.number;
        *declarations += &declare(&format!("{name}{n}_"), kind(name), count);
        fill(&format!("{name}{n}_"), count, &format!("{function}(network, layer{n}, k)"))
    }

    /// Declares sums, and returns the statements that store them through `function`.
    fn release(self, declarations: &mut String, name: &str, count: u32, function: &str) -> String {
        let n = self.number;
        *declarations += &declare(&format!("{name}{n}_"), kind(name), count);
        let mut code = format!("    for (var k = 0u; k < rolled({count}u); k++) {{\n");
        emit!(code, "        var sum = {}();", kind(name));
        emit!(code, "        {}", by_number(0..count, &|k| format!("sum = {name}{n}_{k};")));
        emit!(code, "        {function}(partials, layer{n}, k, sum);\n    }}");
        code
    }

    fn forward(self) -> String {
        let n = self.number;
        let input = |unit| match n {
            0 => of_sample("observation", unit),
            _ => broadcast(&format!("y{}_", n - 1), 0, unit),
        };
        let weights = (&*format!("out{n}_"), self.stripes().end);
        let mut code = products(&format!("pair{n}_"), weights, self.input_width, input);
        for j in self.stripes() {
            let mut sum = format!("pair{n}_{j}.x + pair{n}_{j}.y + bias{n}_{j}");
            if stripes(self.remembered).contains(&j) {
                sum += &format!(" + state{j}");
            }
            emit!(code, "    let y{n}_{j} = activate(vec4f({sum})).x;");
        }
        code
    }

    /// Puts each stripe of sample `k`'s hidden state in `state{j}`: by statements before the loop over samples, and in it.
    fn hidden_state(self) -> [String; 2] {
        let (mut before, mut within, each) =
            (String::new(), String::new(), stripes(self.remembered));
        let block = |at| match at < self.remembered {
            true => format!("observation[{}]", self.inputs + at),
            false => "vec4f()".into(),
        };
        for j in each.clone() {
            emit!(
                before,
                "    let states{j} = exchanged(mat2x4f({}, {}));",
                block(2 * j),
                block(2 * j + 1)
            );
            emit!(within, "    var state{j} = 0.0;");
        }
        let of = |sample| {
            String::from_iter(each.clone().map(|j| {
                format!("state{j} = {};", unpacked(&format!("states{j}"), sample as usize))
            }))
        };
        within.extend((self.remembered > 0).then(|| by_number(0..STRIPE, &of)));
        [before, within]
    }

    fn memory_slopes(self) -> String {
        let mut code = String::from("fn store_memory_slopes(at: u32, is_wanted: bool) {\n");
        for j in stripes(self.remembered) {
            let all = Vec::from_iter(
                (0..STRIPE).map(|sample| format!("all_d0_{}", sample * self.stripes().end + j)),
            );
            emit!(code, "    let own{j} = exchanged(mat2x4f({}));", all.join(", "));
        }
        let stores = (0..self.remembered)
            .map(|at| format!("keep_slopes(at + {at}u, own{}[{}]);", at / 2, at % 2));
        format!("{code}    if is_wanted {{ {} }}\n}}\n", String::from_iter(stores))
    }

    /// The head is too narrow to fill a stripe, so it goes forward by input.
    fn head_forward(self) -> String {
        let (n, mut code) = (self.number, String::new());
        for block in 0..self.outputs {
            let term = |j| format!("in{n}_{} * y{}_{j}", j * self.outputs + block, n - 1);
            let terms: Vec<_> = stripes(self.inputs).map(term).collect();
            let sum = format!("stripe_sum({})", terms.join(" + "));
            emit!(code, "    head[{block}] = select(head[{block}], {sum}, k == stripe_place);");
        }
        code
    }

    /// From each output's `derivative`, those of the layer below.
    fn backward(self, derivative: impl Fn(u32) -> String) -> String {
        let (n, below, stripes) = (self.number, self.number - 1, stripes(self.inputs));
        let weights = (&*format!("in{n}_"), stripes.end);
        let mut code = products(&format!("pair{n}_"), weights, self.output_width, derivative);
        for j in stripes {
            let slope = format!("activation_slope(vec4f(y{below}_{j})).x");
            emit!(code, "    let d{below}_{j} = (pair{n}_{j}.x + pair{n}_{j}.y) * {slope};");
        }
        code
    }

    fn by_input_products(self, derivative: impl Fn(u32, u32) -> String) -> String {
        let inputs = (&*format!("all_y{}_", self.number - 1), stripes(self.inputs).end);
        outer_products(self.number, inputs, self.output_width, derivative)
    }
}
