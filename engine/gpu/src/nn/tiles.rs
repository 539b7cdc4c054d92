//! What the generated register tiles share.
//!
//! A tile has one of two forms. A *summing* tile keeps a few blocks of results in registers and
//! loops over their terms, which suits a GPU. A *holding* tile keeps up to 512 operands in variables
//! and loops over single results. That is twice as fast on lavapipe, where a variable is
//! cheap, but carrying one around a loop or loading from a buffer is dear. SwiftShader gains likewise
//! if they are values and not variables.

use std::ops::Range;

use crate::runtime::Tuning;
use crate::runtime::wgsl::emit;

/// Opens `value_and_slopes`, for a back end whose way back starts from `by_head` and fills in `found`.
pub(super) const SLOPES_OPENING: &str = "\
fn value_and_slopes(network: u32, inputs: Inputs, wants_slopes: bool) -> Sloped {
    var found = Sloped(infer_together(network, inputs)[0].x, Inputs());
    if !wants_slopes { return found; }
    var by_head = Head();
    by_head[0].x = 1.0;
";

/// `blocks` cut into equal tiles of at most `most`. The last may hang over the end.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    blocks: u32,
    pub(super) count: u32,
    pub(super) size: u32,
}

impl Tiling {
    pub(super) fn new(blocks: u32, most: u32) -> Self {
        let count = blocks.div_ceil(most);
        Self { blocks, count, size: blocks.div_ceil(count) }
    }

    /// Each place of a tile, with each of its block's four units.
    pub(super) fn units(self) -> impl Iterator<Item = (u32, u32)> {
        (0..4 * self.size).map(|number| (number / 4, number % 4))
    }

    fn can_hang_over(self, place: u32) -> bool {
        (self.count - 1) * self.size + place >= self.blocks
    }

    /// The block at `place` of the tile named `tile`. Past the end it repeats the last.
    pub(super) fn block(self, tile: &str, place: u32) -> String {
        let block = format!("{tile} * {}u + {place}u", self.size);
        match self.can_hang_over(place) {
            true => format!("min({block}, {}u)", self.blocks - 1),
            false => format!("({block})"),
        }
    }

    pub(super) fn is_inside(self, tile: &str, place: u32) -> String {
        match self.can_hang_over(place) {
            true => format!("{tile} < {}u", self.count - 1),
            false => "true".into(),
        }
    }
}

/// Opens a loop over each `unit` of each `block`.
pub(super) fn each_unit(blocks: u32) -> String {
    let units = 4 * blocks;
    let code = format!("    for (var number = 0u; number < rolled({units}u); number++) {{\n");
    code + "        let block = number / 4u;\n        let unit = number % 4u;\n"
}

/// Declares and fills the blocks `x0`, `x1`, ... `block` is given each one's number, as WGSL.
pub(super) fn hold(tuning: Tuning, count: u32, block: impl Fn(&str) -> String) -> String {
    if tuning.holds_values {
        return (0..count)
            .map(|k| format!("    let x{k} = {};\n", block(&format!("{k}u"))))
            .collect();
    }
    let declarations: String =
        (0..count).map(|k| format!("    var x{k} = ZERO_BLOCK;\n")).collect();
    declarations + &fill("x", count, &block("k"))
}

/// Fills the variables `{name}0`, `{name}1`, ... with `value`, an expression of their number `k`. The
/// load is written once and branches put it in place, which compiles many times faster than a load each.
pub(super) fn fill(name: &str, count: u32, value: &str) -> String {
    let placing = by_number(0..count, &|k| format!("{name}{k} = loaded;"));
    let mut code = format!("    for (var k = 0u; k < rolled({count}u); k++) {{\n");
    emit!(code, "        let loaded = {value};\n        {placing}\n    }}");
    code
}

/// Branches to the statement of the number `k`.
pub(super) fn by_number(numbers: Range<u32>, statement: &dyn Fn(u32) -> String) -> String {
    // Lavapipe would fetch a loop's counter anew for each branch.
    format!("{{ let key = rolled(k); {} }}", branches(numbers, statement))
}

fn branches(numbers: Range<u32>, statement: &dyn Fn(u32) -> String) -> String {
    if numbers.len() == 1 {
        return statement(numbers.start);
    }
    let middle = numbers.start.midpoint(numbers.end);
    let low = branches(numbers.start..middle, statement);
    let high = branches(middle..numbers.end, statement);
    format!("if key < {middle}u {{ {low} }} else {{ {high} }}")
}
