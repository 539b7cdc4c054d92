//! Writes a pass as loops over units, with as many steps in each loop as can share it. A value that goes
//! straight from one step to the next costs no store and no load.

use std::ops::Range;

use crate::nn::layers::Linear;
use crate::nn::tiles::{Tiling, by_number};
use crate::runtime::wgsl::emit;

/// Lavapipe unrolls no loop with more turns.
const MAX_UNROLLED: u32 = 32;

/// A layer's weights, as they lead forwards or backwards.
#[derive(Clone, Copy)]
pub(super) struct Matrix {
    layer: Linear,
    is_forward: bool,
}

impl Matrix {
    pub(super) fn forth(layer: Linear) -> Self {
        Self { layer, is_forward: true }
    }

    pub(super) fn back(layer: Linear) -> Self {
        Self { layer, is_forward: false }
    }

    /// The blocks that it multiplies, and those that it makes.
    fn sides(self) -> (u32, u32) {
        let Linear { inputs, outputs, .. } = self.layer;
        if self.is_forward { (inputs, outputs) } else { (outputs, inputs) }
    }

    /// What a result's sum starts as.
    fn start(self, to: &str) -> String {
        match self.is_forward {
            true => format!("everywhere(number_at(network + {}u, {to}))", self.layer.biases_at),
            false => "Unit()".into(),
        }
    }

    fn weight(self, from: &str, to: &str) -> String {
        let (input, output) = if self.is_forward { (from, to) } else { (to, from) };
        let at = self.layer.block_at(&format!("{output} / 4u"), &format!("{input} / 4u"));
        format!("weights[network + {at} + {output} % 4u][{input} % 4u]")
    }

    /// The weights that lead to `unit` from the `k`-th block after `first`.
    fn weights(self, first: &str, k: u32) -> String {
        if self.is_forward {
            let at = self.layer.block_at("unit / 4u", first);
            format!("weights[non_negative(network + {at} + unit % 4u) + {}u]", 4 * k)
        } else {
            let (at, on) = (self.layer.block_at(first, "unit / 4u"), 4 * k * self.layer.inputs);
            format!("weights_on_input(non_negative(network + {at}) + {on}u, unit % 4u)")
        }
    }
}

/// Opens a loop over a layer's units. Only a short one could be unrolled, and a constant end is cheaper to test.
fn over_units(count: u32) -> String {
    let end = if count > MAX_UNROLLED { format!("{count}u") } else { format!("rolled({count}u)") };
    format!("    for (var unit = 0u; unit < {end}; unit++) {{")
}

/// A function's body so far. Its last loop is still open to more steps, which each change `y`, the value of `unit`.
#[derive(Default)]
pub(super) struct Sweep {
    declarations: String,
    code: String,
    steps: String,
    units: u32,
    /// Whether the steps are inside a wide product. Otherwise they can go in any loop over the units.
    is_in_product: bool,
}

impl Sweep {
    /// Starts with a narrow product, whose operands `operand` gives by number.
    pub(super) fn from_few(matrix: Matrix, count: u32, operand: impl Fn(u32) -> String) -> Self {
        let mut sweep = Self { units: 4 * matrix.sides().1, ..Self::default() };
        sweep.then(&format!("var y = {};", matrix.start("unit")));
        for k in 0..count {
            emit!(sweep.declarations, "    let given{k} = {};", operand(k));
            if k % 4 == 0 {
                sweep.then(&format!("let four{} = {};", k / 4, matrix.weights("0u", k / 4)));
            }
            sweep.then(&format!("y = add_weighted(given{k}, four{}[{}], y);", k / 4, k % 4));
        }
        sweep
    }

    pub(super) fn declare(&mut self, name: &str, value: &str) {
        emit!(self.declarations, "    var {name} = {value};");
    }

    pub(super) fn then(&mut self, step: &str) {
        emit!(self.steps, "        {step}");
    }

    pub(super) fn store(&mut self, at: &str) {
        self.then(&format!("store_unit(band, {at}, unit, y);"));
    }

    /// Ends the loop and runs `between`. The next loop starts by loading the units from the block `at`.
    pub(super) fn resume(&mut self, between: &str, at: &str) {
        self.close();
        emit!(self.code, "    {between}");
        self.then(&format!("var y = load_unit(band, {at}, unit);"));
    }

    pub(super) fn is_in_product(&self) -> bool {
        self.is_in_product
    }

    /// Goes on through a wide product, a tile of its operands at a time. The steps so far must not be in
    /// another. Between tiles, the sums wait at the block `at`.
    pub(super) fn multiply(&mut self, matrix: Matrix, held_blocks: u32, at: &str) {
        let (from, to) = matrix.sides();
        let Tiling { count, size, .. } = Tiling::new(from, held_blocks);
        let (steps, code) = (std::mem::take(&mut self.steps), &mut self.code);
        match count {
            1 => emit!(code, "    {{\n    const tile = 0u;"),
            _ => emit!(code, "    for (var tile = 0u; tile < rolled({count}u); tile++) {{"),
        }
        // The last tile starts early enough to end with the layer, and gives no weight to what was already seen.
        emit!(code, "    let first = min(tile * {size}u, {}u);", from - size);
        let (start, end) = (format!("4u * tile * {size}u"), format!("4u * (first + {size}u)"));
        match count {
            1 => emit!(code, "{}", over_units(4 * size)),
            _ => emit!(code, "    for (var unit = {start}; unit < {end}; unit++) {{"),
        }
        emit!(code, "{steps}        hold(unit - 4u * first, y);\n    }}");

        emit!(code, "{}", over_units(4 * to));
        emit!(code, "        var y = {};", matrix.start("unit"));
        emit!(code, "        if tile > 0u {{ y = load_unit(band, {at}, unit); }}");
        for k in 0..size {
            let mut weights = matrix.weights("first", k);
            if k < count * size - from {
                weights += &format!(" * f32(first + {k}u >= tile * {size}u)");
            }
            emit!(code, "        y = add_held({k}u, {weights}, y);");
        }
        emit!(
            code,
            "        if tile < {}u {{ store_unit(band, {at}, unit, y); }} else {{",
            count - 1
        );
        (self.units, self.is_in_product) = (4 * to, true);
    }

    /// Ends with a narrow product, and runs `store` on the value `y` of each `k` of these results.
    pub(super) fn into_few(mut self, matrix: Matrix, results: Range<u32>, store: &str) -> String {
        let mut stores = String::new();
        for k in results.clone() {
            let to = format!("{k}u");
            self.declare(&format!("sum{k}"), &matrix.start(&to));
            self.then(&format!(
                "sum{k} = add_weighted(y, {}, sum{k});",
                matrix.weight("unit", &to)
            ));
        }
        emit!(stores, "    for (var k = {}u; k < rolled({}u); k++) {{", results.start, results.end);
        emit!(
            stores,
            "        var y = Unit();\n        {}",
            by_number(results, &|k| format!("y = sum{k};"))
        );
        emit!(stores, "        {store}\n    }}");
        self.finish() + &stores
    }

    pub(super) fn finish(mut self) -> String {
        self.close();
        self.declarations + &self.code
    }

    fn close(&mut self) {
        let steps = std::mem::take(&mut self.steps);
        match std::mem::take(&mut self.is_in_product) {
            true => emit!(self.code, "{steps}        }}\n    }}\n    }}"),
            false => emit!(self.code, "{}\n{steps}    }}", over_units(self.units)),
        }
    }
}
