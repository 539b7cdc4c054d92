//! The functions of the language, for checking, completion and help.

use crate::environment::Seats;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub arguments: &'static [&'static str],
    pub doc: &'static str,
}

impl Function {
    /// Such as `clamp(x, low, high)`.
    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.arguments.join(", "))
    }
}

macro_rules! functions {
    ($($name:literal ($($argument:ident),*) $doc:literal)*) => {
        &[$(Function { name: $name, arguments: &[$(stringify!($argument)),*], doc: $doc }),*]
    };
}

pub const FUNCTIONS: &[Function] = functions! {
    "abs"(x) "The size of x, without its sign"
    "min"(a, b) "The smaller of the two"
    "max"(a, b) "The larger of the two"
    "clamp"(x, low, high) "x, kept between low and high"
    "sign"(x) "-1, 0 or 1"
    "floor"(x) "x rounded down"
    "sqrt"(x) "The square root"
    "exp"(x) "e to the power x"
    "log"(x) "The natural logarithm"
    "pow"(x, y) "x to the power y, also written x^y"
    "mod"(x, y) "The remainder of x over y, with the sign of y"
    "sin"(x) "The sine of x radians"
    "cos"(x) "The cosine of x radians"
    "tanh"(x) "Squashes x to between -1 and 1"
    "atan2"(y, x) "The angle of the point (x, y)"
    "wrap"(x) "The same angle, from -π up to π"
    "vec"(x, y) "A 2D vector"
    "length"(v) "The length of a vector"
    "distance"(a, b) "How far apart two vectors, or two numbers, are"
    "dot"(a, b) "The dot product of two vectors"
    "near"(x, target, width) "1 at the target, falling as a bell curve to 0.37 one width away"
    "if"(condition, a, b) "a when the condition holds, otherwise b"
    "prev"(x) "x a step earlier"
    "delta"(x) "How much x changed in this step"
    "once"(condition) "True only the first time in the episode that the condition holds"
    "ever"(condition) "True once the condition has held in this episode"
    "always"(condition) "True while the condition has held at every step of this episode"
    "count"(condition) "The steps of this episode at which the condition held"
    "held"(condition, n) "True when the condition has held for the last n steps"
};

/// Only an environment with several agents has these.
const GAME_FUNCTIONS: &[Function] = functions! {
    "team"(x) "The mean of x over the agent's team, with the agent itself"
    "opponents"(x) "The mean of x over the agents of the other teams"
};

/// All that an expression can call where there are these seats.
pub fn functions(seats: Option<Seats>) -> impl Iterator<Item = &'static Function> {
    let count = seats.map_or(0, |seats| 1 + usize::from(seats.is_contest()));
    FUNCTIONS.iter().chain(&GAME_FUNCTIONS[..count])
}
