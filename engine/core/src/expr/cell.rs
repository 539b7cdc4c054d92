//! Lowers a list of values to the number of the cell that they name.

use super::lower::{Lowering, Value};
use super::parse::parse_list;
use super::program::{Binary, Id, Op, Unary};
use crate::Result;
use crate::limits::NOVELTY_CELLS;

/// With this base, no two cells share a number within a span of 111 by 111, of 20 by 20 by 20, or of 9 in each of four
/// values. Every sum also stays below 2^24, so that 32 bits hold it exactly.
const BASE: f32 = 111.0;

impl Lowering<'_> {
    /// The whole parts of the values are the digits of a number, which wraps round at `NOVELTY_CELLS`.
    pub(crate) fn cell(&mut self, text: &str) -> Result<Id> {
        let (nodes, roots) = parse_list(text)?;
        let mut values = Vec::new();
        for root in roots {
            match self.value(&nodes, root)? {
                Value::Number(value) | Value::Boolean(value) => values.push(value),
                Value::Vector(x, y) => values.extend([x, y]),
            }
        }
        let [base, cells, zero] = [BASE, NOVELTY_CELLS as f32, 0.0].map(|it| self.number(it));
        Ok(values.into_iter().fold(zero, |earlier, value| {
            let whole = self.op(Op::Unary(Unary::Floor, value));
            let digit = self.binary(Binary::Mod, whole, cells);
            let shifted = self.binary(Binary::Multiply, earlier, base);
            let number = self.binary(Binary::Add, shifted, digit);
            self.binary(Binary::Mod, number, cells)
        }))
    }
}
