//! The reward language. Text is parsed, checked and lowered to a flat `Program` of scalar
//! operations, from which the engine generates WGSL. No character of the text reaches a shader.

mod cell;
mod functions;
mod lower;
mod names;
mod negate;
mod parse;
mod program;
mod teams;
mod token;

pub use self::functions::{FUNCTIONS, Function, functions};
pub(crate) use self::lower::Lowering;
pub(crate) use self::names::rule_names;
pub use self::names::{Group, Name, Type, names};
pub(crate) use self::negate::negated;
pub use self::program::{Binary, Id, Input, Memory, Observed, Op, Output, Own, Program, Unary};
