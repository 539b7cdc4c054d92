//! Implicit Q-learning.

use super::{Actions, Experience, GAUSSIAN, GOES_ONLINE, PolicyHead, Reference, Spec};
use crate::experiment::field::Kind::{Magnitude, Number};
use crate::experiment::field::settings;

pub(super) const SPEC: Spec = Spec {
    summary: "IQL values only the actions that a log holds, and copies the best of them.",
    actions: Actions::Any,
    experience: Experience::Log,
    policy: PolicyHead::PLAIN,
    keeps_constraints: false,
    reference: Reference::Never,
    shares: &[GAUSSIAN, GOES_ONLINE],
    preset: "
        updates = 64
        env.count = 64
        evaluation.every = 8
        learner.hidden = [64, 64]
        learner.activation = 'relu'
        learner.horizon = 4
        learner.max_grad_norm = 1000
        learner.learning_rate = 0.002
        learner.target_rate = 0.02
        learner.log_share = 1
        learner.replay_size = 65536
        learner.std_mode = 'bounded'
    ",
    inherits: &["normalize_observations", "gamma"],
    check: |_| Ok(()),
};

settings! {
    pub struct Settings {
        /// A state is worth this expectile of its logged actions' values. 0.5 is their mean, and 1 their best.
        #[healthy = "Usually 0.7 for a good log, and 0.9 for a poor one."]
        expectile: f64 = 0.9, Number(0.5, 0.999), Live;
        /// How much more the policy copies an action for each deviation by which it is better. At 0 it clones the log.
        #[healthy = "Usually 1 to 10."]
        advantage_weight: f64 = 3.0, Magnitude(0.0, 100.0), Live;
    }
}
