//! How much noise each of a policy's observations gets.

use crate::Plan;
use crate::experiment::Param;
use crate::expr::{Input, Memory, Op};
use crate::interval::{Steps, op_bounds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noise {
    Deviation(f64),
    /// The deviation is this share of the value's own size, since no range is known for it.
    Share(f64),
}

impl Plan {
    /// The least and the most, in the order of the latest observation, and empty without noise. Memory of the
    /// world has the level of the noisiest observation, or it would give the true state away.
    pub fn observation_noise(&self) -> Vec<[Noise; 2]> {
        let (levels, ops) = (&self.experiment.env.observation_noise, &self.program.ops);
        if !levels.is_noisy() {
            return Vec::new();
        }
        let over = |level: Param, low: f64, high: f64| {
            level.bounds().map(|level| match high - low {
                width if width.is_finite() => Noise::Deviation(level * width / 2.0),
                _ => Noise::Share(level),
            })
        };
        let (none, highest) = ([Noise::Deviation(0.0); 2], levels.highest());
        let bounds = op_bounds(self, Steps::Usual, |earlier| earlier);
        let mut reads_world: Vec<bool> = Vec::new();
        let mut of_slots = vec![none; self.program.slots];
        for op in ops {
            reads_world.push(match *op {
                Op::Number(_) => false,
                Op::Input(input) => matches!(input, Input::State(_) | Input::Signal(_)),
                Op::Unary(_, x) | Op::Memory { operand: x, .. } => reads_world[x],
                Op::Binary(_, a, b) => reads_world[a] || reads_world[b],
                Op::If(c, a, b) => reads_world[c] || reads_world[a] || reads_world[b],
            });
            if let Op::Memory { kind, slot, operand } = *op
                && reads_world[operand]
            {
                // The others remember conditions, which run from 0 to 1.
                of_slots[slot] = match kind {
                    Memory::Prev => over(highest, bounds[operand].low, bounds[operand].high),
                    _ => over(highest, 0.0, 1.0),
                };
            }
        }
        (self.visible())
            .map(|one| over(levels.of(one), one.1.range[0].into(), one.1.range[1].into()))
            .chain(self.experiment.env.observe.iter().map(|_| none))
            .chain(self.program.observed.iter().map(|memory| of_slots[memory.slot]))
            .collect()
    }
}
