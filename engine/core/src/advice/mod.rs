//! What Rollick notices about a reward: hints about common mistakes, and alerts of hacking.

mod adviser;
mod alert;
mod hints;

pub use self::adviser::Adviser;
pub use self::alert::{Verdict, Watch};
pub use self::hints::hints;
