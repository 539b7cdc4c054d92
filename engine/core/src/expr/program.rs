//! All of an experiment's expressions, as one list of scalar operations.

/// An index into `Program::ops`. Operands always come before their operation.
pub type Id = usize;

/// Every value is a 32-bit float, and a boolean is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Number(f32),
    Input(Input),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    /// Condition, then, otherwise. The branch not taken may be undefined.
    If(Id, Id, Id),
    /// Advances at every step, so its operand must always be defined.
    Memory {
        kind: Memory,
        slot: usize,
        operand: Id,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    State(usize),
    Signal(usize),
    Param(usize),
    Action(usize),
    RawAction(usize),
    /// Whether this discrete action was taken.
    Chose(usize),
    Time,
    Gamma,
    Terminated,
    Truncated,
    /// The reward that is learned from preferences.
    Learned,
    /// Only a baseline reads what the policy sees, and its own constants.
    Observation(usize),
    Constant(usize),
    /// Whether a baseline may take this choice.
    Allowed(usize),
    Advice(usize),
    /// In a game, something of the agent that sits so many seats beside the one that is paid.
    Of(u32, Own),
    /// The share of each term that is the team's.
    Sharing,
}

/// What each agent of a game has for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Own {
    Signal(usize),
    Action(usize),
    Chose(usize),
    Moved,
    Seat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Abs,
    Sign,
    Floor,
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Tanh,
    Wrap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Mod,
    Pow,
    Min,
    Max,
    Atan2,
    Less,
    AtMost,
    Equal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    /// Stores its operand, and gives the one stored before.
    Prev,
    /// Stores whether the condition has held, and gives whether it does for the first time.
    Once,
    Ever,
    Always,
    Count,
    /// Stores and gives the number of steps in a row at which the condition has held.
    Streak,
}

/// One expression. Its operations follow those of the output before it, up to `ops_end`.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub value: Id,
    pub ops_end: usize,
    /// How messages name it, such as "reward term `upright`".
    pub label: String,
}

/// A memory slot that is appended to the observation.
#[derive(Clone, Debug, PartialEq)]
pub struct Observed {
    pub slot: usize,
    /// The term's place among the outputs.
    pub output: usize,
    pub name: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    pub ops: Vec<Op>,
    /// In the order of evaluation: terminate, truncate, score, the terms, the constraints' costs, then a
    /// scripted teacher's.
    pub outputs: Vec<Output>,
    /// How many numbers a lane remembers.
    pub slots: usize,
    pub observed: Vec<Observed>,
}

impl Program {
    pub const TERMINATE: usize = 0;
    pub const TRUNCATE: usize = 1;
    pub const SCORE: usize = 2;
    pub const FIRST_TERM: usize = 3;

    /// With the costs and the teacher's after them. A novelty term gives the number of its cell, and the engine pays for that.
    pub fn terms(&self) -> &[Output] {
        &self.outputs[Self::FIRST_TERM..]
    }

    /// The operations of one output.
    pub fn ops_of(&self, output: usize) -> std::ops::Range<Id> {
        let start = output.checked_sub(1).map_or(0, |before| self.outputs[before].ops_end);
        start..self.outputs[output].ops_end
    }
}
