//! Parallelised Q-networks.

use super::{Actions, Experience, PolicyHead, Reference, Spec};
use crate::experiment::field::Kind::{Number, Whole};
use crate::experiment::field::settings;
use crate::limits;

pub(super) const SPEC: Spec = Spec {
    summary: "PQN learns the Q value of each action, and takes the best.",
    actions: Actions::Discrete,
    experience: Experience::Rollout,
    policy: PolicyHead { family: "pqn", has_layer_norm: true, is_squashed: false },
    keeps_constraints: false,
    reference: Reference::Never,
    shares: &[],
    preset: "
        updates = 128
        env.count = 1024
        evaluation.every = 4
        learner.activation = 'relu'
        learner.horizon = 8
        learner.minibatches = 16
        learner.max_grad_norm = 10
    ",
    inherits: &["normalize_observations", "noise_hold", "gamma", "memory"],
    check: |_| Ok(()),
};

settings! {
    pub struct Settings {
        /// The share of actions that are random, at the start.
        #[healthy = "Usually 1."]
        epsilon_start: f64 = 1.0, Number(0.0, 1.0), Live;
        /// The share of actions that are random, in the end.
        #[healthy = "Usually 0.05 to 0.5; many lanes can afford more."]
        epsilon_end: f64 = 0.2, Number(0.0, 1.0), Live;
        /// Steps over which that share goes from the one to the other.
        #[healthy = "Usually a tenth to a half of training."]
        epsilon_steps: u64 = 200_000, Whole(1, limits::STEPS), Live;
    }
}
