//! The `[learner]` table, and the list of learners. Each learner is declared in the file of its name.

mod bc;
mod es;
mod grpo;
mod iql;
mod network;
mod ppo;
mod pqn;
mod rebrac;
mod sac;
mod settings;
mod spec;
mod td3;

pub use self::grpo::{Average, Baseline};
pub use self::network::{Activation, Layer};
pub use self::settings::{Learner, StdMode};
pub use self::spec::{Actions, Experience, PolicyHead, Reference, Spec};
use self::spec::{DETERMINISTIC, GAUSSIAN, GOES_ONLINE, POLICY_GRADIENT, learners};

// The first is the default, and the first offline one is that for a log.
learners! {
    Ppo: ppo,
    Grpo: grpo,
    Pqn: pqn,
    Sac: sac,
    Td3: td3,
    Es: es,
    Iql: iql,
    Rebrac: rebrac,
    Bc: bc,
}
