//! How much noise each of a policy's observations gets.

use crate::Plan;
use crate::expr::{Input, Memory, Op};
use crate::interval::{Steps, op_bounds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Noise {
    Deviation(f64),
    /// The deviation is this share of the value's own size, since no range is known for it.
    Share(f64),
}

impl Plan {
    /// In the order of the observations, and empty without noise. Memory of the world is as noisy as an
    /// observation of the same thing would be, or it would give the true state away.
    pub fn observation_noise(&self) -> Vec<Noise> {
        let (level, ops) = (self.experiment.env.observation_noise, &self.program.ops);
        if level == 0.0 {
            return Vec::new();
        }
        let over = |low: f64, high: f64| match high - low {
            width if width.is_finite() => Noise::Deviation(level * width / 2.0),
            _ => Noise::Share(level),
        };
        let bounds = op_bounds(self, Steps::Usual, |earlier| earlier);
        let mut reads_world: Vec<bool> = Vec::new();
        let mut of_slots = vec![Noise::Deviation(0.0); self.program.slots];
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
                    Memory::Prev => over(bounds[operand].low, bounds[operand].high),
                    _ => over(0.0, 1.0),
                };
            }
        }
        let declared = self.environment.observation.values();
        (declared.map(|value| over(value.range[0].into(), value.range[1].into())))
            .chain(self.experiment.env.observe.iter().map(|_| Noise::Deviation(0.0)))
            .chain(self.program.observed.iter().map(|memory| of_slots[memory.slot]))
            .collect()
    }
}
