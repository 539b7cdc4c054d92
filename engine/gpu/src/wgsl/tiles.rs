//! What the generated register tiles share.
//!
//! A tile has one of two forms. A *summing* tile keeps a few blocks of results in registers and
//! loops over their terms, which suits a GPU. A *holding* tile keeps up to 256 operands in variables
//! and loops over single results. That is twice as fast on lavapipe, where a variable is
//! cheap, but carrying one around a loop or loading from a buffer is dear.

use std::ops::Range;

use super::emit;
use crate::network::Layer;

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

/// Where a layer keeps the weights from one block of inputs to one of outputs.
pub(super) fn weights_at(layer: Layer, output: &str, input: &str) -> String {
    format!("{}u + 4u * ({output} * {}u + {input})", layer.weights_at, layer.inputs)
}

/// Fills the variables `x0`, `x1`, ... with `block`, an expression of their number `k`. The load is
/// written once and branches put it in place, which compiles many times faster than a load each.
pub(super) fn hold(count: u32, block: &str) -> String {
    fn place(numbers: Range<u32>) -> String {
        let middle = numbers.start.midpoint(numbers.end);
        match numbers.len() {
            1 => format!("x{} = loaded;", numbers.start),
            _ => format!(
                "if k < {middle}u {{ {} }} else {{ {} }}",
                place(numbers.start..middle),
                place(middle..numbers.end)
            ),
        }
    }
    let mut code = String::new();
    for k in 0..count {
        emit!(code, "    var x{k} = ZERO_BLOCK;");
    }
    emit!(code, "    for (var k = 0u; k < rolled({count}u); k++) {{");
    emit!(code, "        let loaded = {block};\n        {}\n    }}", place(0..count));
    code
}
