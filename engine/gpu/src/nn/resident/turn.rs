//! Writes the statements of a turn, which takes a few samples through the layers abreast.

use std::ops::Range;

use super::Passes;
use super::variables::held;
use crate::nn::layers::Linear;
use crate::nn::tiles::by_number;
use crate::runtime::wgsl::{emit, unpacked};

/// A product's sums are pinned after every so many units.
const PINNED_UNITS: u32 = 4;

impl Passes {
    /// Has the compiler finish these values before it goes on, as `pinned` in `stripes.wgsl` says. Each pin has a
    /// condition of its own, or the compiler would merge them.
    fn pin(&self, values: &[String]) -> String {
        self.pins.update(|pins| pins + 1);
        format!(
            "    if args.zero == {}u {{ pinned[0] = {}; }}\n",
            self.pins.get(),
            values.join(" + ")
        )
    }

    /// Runs `turn` for each `k`.
    pub(super) fn each_turn(&self, turn: &str) -> String {
        let turns = self.samples / self.abreast;
        format!("    for (var k = 0u; k < rolled({turns}u); k++) {{\n{turn}    }}\n")
    }

    /// The invocation that brought this sample of the turn.
    fn owner(&self, sample: u32) -> String {
        format!("k * {}u + {sample}u", self.abreast)
    }

    /// One number of the array `name` that a sample of the turn brought, in every invocation.
    pub(super) fn given(&self, name: &str, sample: u32, unit: u32) -> String {
        format!("subgroupShuffle({}, {})", unpacked(name, unit as usize), self.owner(sample))
    }

    /// One unit of a layer's variables `name`, in every invocation.
    pub(super) fn unit(&self, name: &str, layer: Linear, sample: u32, unit: u32) -> String {
        let place = sample * self.stripes(layer.outputs) + unit / self.stripe;
        format!("subgroupBroadcast({name}{}_{place}, {}u)", layer.number, unit % self.stripe)
    }

    /// Moves each layer's `y` or `d` to or from the place of the turn's samples.
    pub(super) fn by_turn(&self, name: &str, assign: fn(String, String) -> String) -> String {
        let moves = |turn: u32| {
            let of_layer = |layer: &Linear| {
                let (n, count) = (layer.number, self.abreast * self.stripes(layer.outputs));
                (0..count).map(move |place| {
                    let all = format!("all_{name}{n}_{}", turn * count + place);
                    assign(all, format!("{name}{n}_{place}"))
                })
            };
            self.hidden.iter().flat_map(of_layer).collect()
        };
        format!("    {}\n", by_number(0..self.samples / self.abreast, &moves))
    }

    /// Multiplies the `units` that `other` gives by a layer's held `weights`. It returns the statements, and
    /// the names of the sums, by sample and stripe.
    fn products(
        &self,
        (weights, layer): (&str, Linear),
        (stripes, units): (u32, u32),
        other: impl Fn(u32, u32) -> String,
    ) -> (String, Vec<String>) {
        let n = layer.number;
        let sums = Vec::from_iter((0..self.abreast * stripes).map(|at| format!("chain{n}_{at}")));
        let mut code = String::from_iter(sums.iter().map(|sum| format!("    var {sum} = 0.0;\n")));
        for unit in 0..units {
            for (sample, sums) in (0..).zip(sums.chunks(stripes as usize)) {
                emit!(code, "    {{\n    let x = {};", other(sample, unit));
                for (j, sum) in (0..).zip(sums) {
                    let weight = held(&format!("{weights}{n}_"), units.div_ceil(4), j, unit);
                    emit!(code, "    {sum} = fma({weight}, x, {sum});");
                }
                emit!(code, "    }}");
            }
            if (unit + 1) % PINNED_UNITS == 0 || unit + 1 == units {
                code += &self.pin(&sums);
            }
        }
        (code, sums)
    }

    /// Declares a hidden layer's outputs.
    pub(super) fn through(&self, layer: Linear) -> String {
        let (n, stripes) = (layer.number, self.stripes(layer.outputs));
        let input = |sample, unit| match n {
            0 => self.given("observation", sample, unit),
            _ => self.unit("y", self.hidden[n - 1], sample, unit),
        };
        let (mut code, sums) = self.products(("out", layer), (stripes, layer.input_width), input);
        for (place, sum) in (0..).zip(sums) {
            let (sample, j) = (place / stripes, place % stripes);
            let state = self.hidden_state(layer, sample, j);
            emit!(code, "    let y{n}_{place} = activate(vec4f({sum} + bias{n}_{j}{state})).x;");
        }
        code + &self
            .pin(&Vec::from_iter((0..self.abreast * stripes).map(|place| format!("y{n}_{place}"))))
    }

    /// The term that a sample's hidden state adds to a stripe of a layer's sums, if it has one.
    fn hidden_state(&self, layer: Linear, sample: u32, stripe: u32) -> String {
        let units = stripe * self.stripe..(4 * layer.remembered).min((stripe + 1) * self.stripe);
        let with = |others, unit| {
            let state = self.given("observation", sample, 4 * layer.inputs + unit);
            format!("select({others}, {state}, stripe_place == {}u)", unit % self.stripe)
        };
        if units.is_empty() {
            String::new()
        } else {
            format!(" + {}", units.fold("0.0".into(), with))
        }
    }

    /// From each output's `derivative`, declares those of the layer below.
    pub(super) fn back_through(
        &self,
        layer: Linear,
        derivative: impl Fn(u32, u32) -> String,
    ) -> String {
        let (below, sides) = (layer.number - 1, (self.stripes(layer.inputs), layer.output_width));
        let (mut code, sums) = self.products(("in", layer), sides, derivative);
        for (place, sum) in sums.iter().enumerate() {
            let slope = format!("activation_slope(vec4f(y{below}_{place})).x");
            emit!(code, "    let d{below}_{place} = {sum} * {slope};");
        }
        code
    }

    /// A product whose results are too few to fill a stripe, and so are summed over the subgroup. The variables
    /// `name` of the hidden layer `n` are multiplied by a layer's held `weights`. A sample's owner gets these
    /// `blocks` of its results, in the array `results`.
    pub(super) fn summed(
        &self,
        results: &str,
        (weights, layer): (&str, Linear),
        blocks: Range<u32>,
        (name, n): (&str, usize),
    ) -> String {
        let (stripes, mut code) = (self.stripes(self.hidden[n].outputs), String::new());
        for (block, sample) in
            blocks.clone().flat_map(|one| (0..self.abreast).map(move |at| (one, at)))
        {
            let term = |j| {
                let weights = format!("{weights}{}_{}", layer.number, j * blocks.end + block);
                format!("{weights} * {name}{n}_{}", sample * stripes + j)
            };
            let sum = format!("stripe_sum({})", Vec::from_iter((0..stripes).map(term)).join(" + "));
            let (result, owner) = (format!("{results}[{block}]"), self.owner(sample));
            emit!(code, "    {result} = select({result}, {sum}, stripe_place == {owner});");
        }
        code
    }
}
