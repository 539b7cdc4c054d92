//! Writes the functions that kernels call.

use super::Passes;
use super::variables::{declare, held, hold, release};
use crate::nn::layers::Linear;
use crate::nn::tiles::SLOPES_OPENING;
use crate::runtime::wgsl::{emit, unpacked};

impl Passes {
    /// Defines `hold_weights` and `infer_together`.
    pub(super) fn forward(&self) -> String {
        let (head, mut code, mut loads) = (self.head, String::new(), String::new());
        for layer in self.hidden.iter().chain([&head]) {
            let Linear { number: n, inputs, outputs, weights_at, biases_at, .. } = layer;
            let fields = format!("{inputs}u, {outputs}u, {weights_at}u, {biases_at}u");
            emit!(code, "const layer{n} = Layer({fields});");
        }
        for &layer in &self.hidden {
            let (n, stripes) = (layer.number, self.stripes(layer.outputs));
            code += &declare(&format!("all_y{n}_"), self.samples * stripes);
            loads += &hold(&mut code, "out", layer, self.by_output(layer), "weights_by_output");
            loads += &hold(&mut code, "bias", layer, stripes, "bias_of");
        }
        loads += &hold(&mut code, "in", head, self.by_input(head), "weights_by_input");
        emit!(code, "fn hold_weights(network: u32, local: u32) {{");
        emit!(code, "    prefetch_weights(network, NETWORK_SIZE);\n{loads}}}");

        let mut turn = String::from_iter(self.hidden.iter().map(|&layer| self.through(layer)));
        turn += &self.summed("head", ("in", head), 0..head.outputs, ("y", head.number - 1));
        turn += &self.by_turn("y", |all, one| format!("{all} = {one};"));
        emit!(code, "fn infer_together(network: u32, observation: Features) -> Head {{");
        emit!(code, "    var head = Head();\n{}", self.each_turn(&turn));
        for block in 0..head.outputs {
            emit!(code, "    head[{block}] += weights[network + {}u];", head.biases_at + block);
        }
        // Without a read at a place that it cannot see, the compiler would drop the pins.
        emit!(code, "    if args.zero != 0u {{ head[0].x = pinned[args.zero]; }}");
        code + "    return head;\n}\n"
    }

    /// Defines `hold_for_backward`, and returns the start of a turn that leads back from `by_head`.
    fn backward(&self, code: &mut String) -> String {
        let (mut loads, mut turn) = (String::new(), String::new());
        for &layer in &self.hidden[1..] {
            loads += &hold(code, "in", layer, self.by_input(layer), "weights_by_input");
        }
        emit!(code, "fn hold_for_backward(network: u32) {{\n{loads}}}");

        for layer in &self.hidden {
            for place in 0..self.abreast * self.stripes(layer.outputs) {
                emit!(turn, "    var y{}_{place} = 0.0;", layer.number);
            }
        }
        turn += &self.by_turn("y", |all, one| format!("{one} = {all};"));
        turn += &self.back_through(self.head, |sample, unit| self.given("by_head", sample, unit));
        for &layer in self.hidden[1..].iter().rev() {
            turn += &self.back_through(layer, |sample, unit| self.unit("d", layer, sample, unit));
        }
        turn
    }

    /// Defines `value_and_slopes`, which gives the slopes by the inputs that follow the observation.
    pub(super) fn slopes(&self, observations: usize) -> String {
        let (first, mut code) = (self.hidden[0], String::new());
        let blocks = observations as u32 / 4..first.inputs;
        let turn = self.backward(&mut code)
            + &self.summed("found.by_input", ("out", first), blocks, ("d", 0));
        format!("{code}{SLOPES_OPENING}{}    return found;\n}}\n", self.each_turn(&turn))
    }

    /// Defines `backward`, `add_to_gradient` and `store_memory_slopes`, which follow `infer_together` in that
    /// order, and `store_gradient`.
    pub(super) fn gradient(&self) -> String {
        let (head, mut code) = (self.head, String::new());
        let turn =
            self.backward(&mut code) + &self.by_turn("d", |all, one| format!("{all} = {one};"));
        emit!(code, "fn backward(by_head: Head) {{\n{}}}", self.each_turn(&turn));

        let (mut sums, mut stores) = (String::new(), String::new());
        let owned = |name| {
            move |sample: u32, unit: u32| {
                format!("subgroupBroadcast({}, {sample}u)", unpacked(name, unit as usize))
            }
        };
        for &layer in &self.hidden {
            let (n, stripes) = (layer.number, self.stripes(layer.outputs));
            code += &declare(&format!("all_d{n}_"), self.samples * stripes);
            if n == 0 {
                stores += &release(&mut code, "sum", layer, self.by_output(layer), "add_by_output");
                let derivatives = ("all_d0_", stripes);
                sums +=
                    &self.outer_products(0, derivatives, layer.input_width, owned("observation"));
            } else {
                stores += &release(&mut code, "sum", layer, self.by_input(layer), "add_by_input");
                sums +=
                    &self.by_input_products(layer, |at, unit| self.unit("all_d", layer, at, unit));
            }
            stores += &release(&mut code, "bias_sum", layer, stripes, "add_bias");
            for j in 0..stripes {
                let each = (0..self.samples).map(|at| format!("all_d{n}_{}", at * stripes + j));
                emit!(sums, "    bias_sum{n}_{j} += {};", Vec::from_iter(each).join(" + "));
            }
        }
        stores += &release(&mut code, "sum", head, self.by_input(head), "add_by_input");
        sums += &self.by_input_products(head, owned("by_head"));
        emit!(code, "fn add_to_gradient(observation: Features, by_head: Head) {{\n{sums}}}");
        emit!(code, "fn store_gradient(partials: u32) {{\n{stores}}}");
        code + &self.memory_slopes()
    }

    fn memory_slopes(&self) -> String {
        let first = self.hidden[0];
        let mut code = String::from("fn store_memory_slopes(at: u32, count: u32) {\n");
        for sample in (0..self.samples).filter(|_| first.remembered > 0) {
            emit!(code, "    if {sample}u < count {{");
            for j in 0..self.stripes(first.remembered) {
                let slope = format!("all_d0_{}", sample * self.stripes(first.outputs) + j);
                let at = format!("subgroupBroadcast(at, {sample}u)");
                emit!(code, "        keep_slope({at}, unit_of({j}u), {slope});");
            }
            emit!(code, "    }}");
        }
        code + "}\n"
    }

    /// Adds to layer `n`'s sums each sample's `striped` values times each of the `units` that `other` gives.
    fn outer_products(
        &self,
        n: usize,
        (striped, stripes): (&str, u32),
        units: u32,
        other: impl Fn(u32, u32) -> String,
    ) -> String {
        let mut code = String::new();
        for unit in 0..units {
            emit!(code, "    {{");
            (0..self.samples).for_each(|at| emit!(code, "    let x{at} = {};", other(at, unit)));
            for j in 0..stripes {
                let sum = held(&format!("sum{n}_"), units.div_ceil(4), j, unit);
                let add = |sum, at| format!("fma(x{at}, {striped}{}, {sum})", at * stripes + j);
                emit!(code, "    {sum} = {};", (0..self.samples).fold(sum.clone(), add));
            }
            emit!(code, "    }}");
        }
        code
    }

    fn by_input_products(&self, layer: Linear, derivative: impl Fn(u32, u32) -> String) -> String {
        let inputs = (&*format!("all_y{}_", layer.number - 1), self.stripes(layer.inputs));
        self.outer_products(layer.number, inputs, layer.output_width, derivative)
    }
}
