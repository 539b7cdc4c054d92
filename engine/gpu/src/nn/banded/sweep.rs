//! Writes a pass as loops over units, with as many steps in each loop as can share it. A value that goes
//! straight from one step to the next costs no store and no load.

use std::ops::Range;

use super::matrix::Matrix;
use crate::nn::tiles::{Tiling, by_number};
use crate::runtime::Tuning;
use crate::runtime::wgsl::emit;

/// Lavapipe unrolls no loop with more turns.
const MAX_UNROLLED: u32 = 32;

fn over_units(count: u32) -> String {
    over_units_by(count, 1)
}

/// Opens a loop over a layer's units. Only a short one could be unrolled, and a constant end is cheaper to test.
fn over_units_by(count: u32, step: u32) -> String {
    let is_long = count / step > MAX_UNROLLED;
    let end = if is_long { format!("{count}u") } else { format!("rolled({count}u)") };
    format!("    for (var unit = 0u; unit < {end}; unit += {step}u) {{")
}

/// Adds the `k`-th block of held units to each sum `y{j}`, times the `j`-th of these weights.
fn add_held(k: u32, weights: &[String]) -> String {
    let mut code = String::from("        {\n");
    (0..).zip(weights).for_each(|(j, four)| emit!(code, "        let four{j} = {four};"));
    for part in 0..4 {
        emit!(code, "        let x{part} = held({}u);", 4 * k + part);
        for j in 0..weights.len() {
            emit!(code, "        y{j} = add_weighted(x{part}, four{j}[{part}], y{j});");
        }
    }
    // Eight weights fit in a processor's registers.
    if weights.len() > 1 || k % 2 == 1 {
        let sums = Vec::from_iter((0..weights.len()).map(|j| format!("y{j}")));
        emit!(code, "        finish_here({});", sums.join(" + "));
    }
    code + "        }\n"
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
    pub(super) fn multiply(&mut self, matrix: Matrix, tuning: Tuning, at: &str) {
        let Tuning { held_blocks, abreast, .. } = tuning;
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

        let each = |line: &dyn Fn(u32) -> String| String::from_iter((0..abreast).map(line));
        let unit = |j| format!("(unit + {j}u)");
        emit!(code, "{}", over_units_by(4 * to, abreast));
        *code += &each(&|j| format!("        var y{j} = {};\n", matrix.start(&unit(j))));
        let loads = each(&|j| format!("y{j} = load_unit(band, {at}, {}); ", unit(j)));
        emit!(code, "        if tile > 0u {{ {loads}}}");
        for k in 0..size {
            let mut weights = match abreast {
                1 => vec![matrix.weights("first", k)],
                _ => matrix.weights_of_two("first", k).into(),
            };
            if k < count * size - from {
                let is_new = format!(" * f32(first + {k}u >= tile * {size}u)");
                weights.iter_mut().for_each(|four| *four += &is_new);
            }
            *code += &add_held(k, &weights);
        }
        let stores = each(&|j| format!("store_unit(band, {at}, {}, y{j}); ", unit(j)));
        emit!(code, "        if tile < {}u {{ {stores}}} else {{", count - 1);
        // The steps are slow to compile, so units take turns at one copy of them.
        if abreast == 1 {
            emit!(code, "        {{\n        var y = y0;");
        } else {
            emit!(code, "        let even = unit;");
            emit!(code, "        for (var unit = even; unit < even + rolled(2u); unit++) {{");
            emit!(code, "        var y = y0;\n        y0 = y1;");
        }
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
            true => emit!(self.code, "{steps}        }}\n        }}\n    }}\n    }}"),
            false => emit!(self.code, "{}\n{steps}    }}", over_units(self.units)),
        }
    }
}
