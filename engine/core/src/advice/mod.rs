//! What Rollick notices about a reward: hints before and early in training, and alerts of hacking.

mod alert;
mod hints;

pub use self::alert::{Verdict, Watch};
pub use self::hints::{Adviser, hints};
