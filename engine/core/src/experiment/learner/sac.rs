//! Soft actor-critic.

use super::{Actions, Experience, PolicyHead, Reference, Spec};
use crate::experiment::field::Kind::{Magnitude, Number};
use crate::experiment::field::settings;

pub(super) const SPEC: Spec = Spec {
    summary: "SAC learns from a replay buffer of past steps, and keeps its actions as random as it can afford.",
    actions: Actions::Continuous,
    experience: Experience::Replay,
    policy: PolicyHead { family: "sac", has_layer_norm: false, is_squashed: true },
    keeps_constraints: false,
    reference: Reference::Never,
    shares: &[],
    preset: "
        updates = 256
        env.count = 128
        evaluation.every = 16
        learner.hidden = [64, 64]
        learner.activation = 'relu'
        learner.horizon = 4
        learner.minibatches = 16
        learner.target_rate = 0.02
        learner.max_grad_norm = 1000
    ",
    inherits: &["normalize_observations", "noise_hold", "gamma"],
    check: |_| Ok(()),
};

settings! {
    pub struct Settings {
        /// The entropy for each control that the learned temperature aims at.
        #[healthy = "Usually -1; raise it to explore more."]
        target_entropy: f64 = -1.0, Number(-20.0, 0.69), Live;
        /// The weight of entropy against the learner's rewards, at the start.
        #[healthy = "Usually 0.01 to 1; it then tunes itself."]
        temperature: f64 = 0.1, Magnitude(0.000001, 1000.0), Restart [initial];
    }
}
