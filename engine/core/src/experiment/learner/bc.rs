//! Behaviour cloning.

use super::{Actions, Experience, GAUSSIAN, PolicyHead, Reference, Spec};
use crate::experiment::field::settings;

pub(super) const SPEC: Spec = Spec {
    summary: "Behaviour cloning copies the actions of a log, whatever they were paid.",
    actions: Actions::Any,
    experience: Experience::Log,
    policy: PolicyHead::PLAIN,
    keeps_constraints: false,
    reference: Reference::Never,
    shares: &[GAUSSIAN],
    preset: "
        updates = 64
        env.count = 64
        evaluation.every = 8
        learner.hidden = [64, 64]
        learner.activation = 'relu'
        learner.horizon = 4
        learner.max_grad_norm = 1000
        learner.learning_rate = 0.001
        learner.std_mode = 'bounded'
    ",
    inherits: &["normalize_observations", "gamma"],
    check: |_| Ok(()),
};

settings! {
    pub struct Settings {}
}
