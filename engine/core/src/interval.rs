//! Bounds on an expression's value, from the usual range of each name in it.

use std::f64::consts::PI;

use crate::Plan;
use crate::environment::Quantity;
use crate::expr::{Binary, Input, Memory, Op, Own, Program, Unary};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

const ANY: Interval = Interval { low: f64::NEG_INFINITY, high: f64::INFINITY };
const POSITIVE: Interval = Interval { low: 0.0, high: f64::INFINITY };
const EITHER: Interval = Interval { low: 0.0, high: 1.0 };
pub(crate) const ZERO: Interval = Interval { low: 0.0, high: 0.0 };

impl Interval {
    /// The least that holds them all. Infinity times zero, which is NaN, is left out.
    fn around<const N: usize>(values: [f64; N]) -> Self {
        let low = values.into_iter().fold(f64::NAN, f64::min);
        let high = values.into_iter().fold(f64::NAN, f64::max);
        if low.is_nan() { ZERO } else { Self { low, high } }
    }

    fn map(self, monotonic: impl Fn(f64) -> f64) -> Self {
        Self::around([monotonic(self.low), monotonic(self.high)])
    }

    fn corners(self, other: Self, op: impl Fn(f64, f64) -> f64) -> Self {
        let (a, b) = (self, other);
        Self::around([op(a.low, b.low), op(a.low, b.high), op(a.high, b.low), op(a.high, b.high)])
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        self.map(|x| x * factor)
    }

    pub(crate) fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    fn abs(self) -> Self {
        Self { low: self.low.max(-self.high).max(0.0), high: self.size() }
    }
}

/// Which steps a bound is to hold for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Steps {
    Usual,
    /// Any that is at all likely, which may end the episode and lie well outside the usual ranges.
    Likely,
}

/// For each of the program's outputs.
pub(crate) fn output_bounds(plan: &Plan, steps: Steps) -> Vec<Interval> {
    // A change over one step is far smaller than the range suggests, so nothing is claimed of it.
    let of_earlier = |value: Interval| if value.low == value.high { value } else { ANY };
    let bounds = op_bounds(plan, steps, of_earlier);
    let mut outputs =
        Vec::from_iter(plan.program.outputs.iter().map(|output| bounds[output.value]));
    let terms = outputs[Program::FIRST_TERM..].iter_mut().zip(plan.experiment.reward.values());
    // What novelty pays falls as training goes on, so its range says nothing of its usual size.
    terms.filter(|(_, term)| term.novelty.is_some()).for_each(|(paid, _)| *paid = POSITIVE);
    outputs
}

/// For each operation. `of_earlier` gives the bounds of `prev` from those of its operand.
pub(crate) fn op_bounds(
    plan: &Plan,
    steps: Steps,
    of_earlier: fn(Interval) -> Interval,
) -> Vec<Interval> {
    let mut bounds: Vec<Interval> = Vec::new();
    for op in &plan.program.ops {
        let value = match *op {
            Op::Number(number) => Interval::around([number.into()]),
            Op::Input(input) => input_bounds(plan, input, steps == Steps::Likely),
            Op::Unary(op, x) => unary(op, bounds[x]),
            Op::Binary(Binary::Multiply, a, b) if a == b => bounds[a].abs().map(|x| x * x),
            Op::Binary(op, a, b) => binary(op, bounds[a], bounds[b]),
            Op::If(c, a, _) if bounds[c].low > 0.0 => bounds[a],
            Op::If(c, _, b) if bounds[c] == ZERO => bounds[b],
            Op::If(_, a, b) => {
                Interval::around([bounds[a].low, bounds[a].high, bounds[b].low, bounds[b].high])
            }
            Op::Memory { kind: Memory::Prev, operand, .. } => of_earlier(bounds[operand]),
            Op::Memory { kind: Memory::Always, .. } => EITHER,
            Op::Memory { operand, .. } if bounds[operand] == ZERO => ZERO,
            Op::Memory { kind: Memory::Once | Memory::Ever, .. } => EITHER,
            Op::Memory { .. } => Interval::around([0.0, plan.experiment.env.max_steps.into()]),
        };
        bounds.push(value);
    }
    bounds
}

fn input_bounds(plan: &Plan, input: Input, is_any_step: bool) -> Interval {
    let (environment, experiment) = (&plan.environment, &plan.experiment);
    let declared = |range: [f32; 2]| Interval::around(range.map(f64::from));
    let measured = |quantity: &Quantity| {
        let [low, high] = quantity.bounds;
        let margin = if is_any_step && !quantity.boolean { high - low } else { 0.0 };
        declared([low - margin, high + margin])
    };
    match input {
        Input::State(index) => measured(&environment.state[index]),
        Input::Signal(index) => measured(&environment.signals[index]),
        Input::Param(index) => Interval::around(experiment.env.params[index].bounds()),
        Input::Action(_) | Input::RawAction(_) if environment.is_discrete() => {
            declared([0.0, environment.choices.len() as f32 - 1.0])
        }
        Input::RawAction(_) if is_any_step => ANY,
        Input::Learned | Input::Observation(_) | Input::Constant(_) | Input::Advice(_) => ANY,
        Input::Of(_, Own::Signal(index)) => measured(&environment.signals[index]),
        Input::Of(_, Own::Action(index)) => input_bounds(plan, Input::Action(index), is_any_step),
        Input::Of(_, Own::Seat) => declared([0.0, environment.agent_count() as f32 - 1.0]),
        Input::Of(_, Own::Chose(_) | Own::Moved) => EITHER,
        Input::Sharing => Interval::around([experiment.sharing()]),
        Input::Action(index) | Input::RawAction(index) => {
            declared(environment.controls[index].range)
        }
        Input::Time => Interval::around([1.0, experiment.env.max_steps.into()]),
        Input::Gamma => Interval::around([experiment.learner.gamma]),
        Input::Terminated if !(is_any_step && plan.can_terminate()) => ZERO,
        Input::Truncated if !is_any_step => ZERO,
        Input::Chose(_) | Input::Allowed(_) | Input::Terminated | Input::Truncated => EITHER,
    }
}

fn unary(op: Unary, x: Interval) -> Interval {
    match op {
        Unary::Negate => x.times(-1.0),
        Unary::Abs => x.abs(),
        Unary::Sign => x.map(|x| if x == 0.0 { 0.0 } else { x.signum() }),
        Unary::Floor => x.map(f64::floor),
        Unary::Sqrt => x.map(|x| x.max(0.0).sqrt()),
        Unary::Exp => x.map(f64::exp),
        Unary::Log => x.map(|x| x.max(0.0).ln()),
        Unary::Tanh => x.map(f64::tanh),
        Unary::Sin | Unary::Cos => Interval::around([-1.0, 1.0]),
        Unary::Wrap => Interval::around([-PI, PI]),
    }
}

fn binary(op: Binary, a: Interval, b: Interval) -> Interval {
    match op {
        Binary::Add => a.corners(b, |a, b| a + b),
        Binary::Subtract => a.corners(b, |a, b| a - b),
        Binary::Multiply => a.corners(b, |a, b| a * b),
        Binary::Divide if b.abs().low > 0.0 => a.corners(b, |a, b| a / b),
        Binary::Divide | Binary::Pow => ANY,
        Binary::Mod => Interval::around([0.0, b.low, b.high]),
        Binary::Min => a.corners(b, f64::min),
        Binary::Max => a.corners(b, f64::max),
        Binary::Atan2 => Interval::around([-PI, PI]),
        Binary::Less => a.corners(b, |a, b| f64::from(a < b)),
        Binary::AtMost => a.corners(b, |a, b| f64::from(a <= b)),
        Binary::Equal if a.high < b.low || b.high < a.low => ZERO,
        Binary::Equal => EITHER,
    }
}
