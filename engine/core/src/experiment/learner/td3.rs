//! Twin delayed deep deterministic policy gradients.

use super::{Actions, DETERMINISTIC, Experience, PolicyHead, Reference, Spec};
use crate::experiment::field::Kind::Whole;
use crate::experiment::field::settings;
use crate::limits;

pub(super) const SPEC: Spec = Spec {
    summary: "TD3 learns from a replay buffer of past steps, and moves its actions to where a critic expects most.",
    actions: Actions::Continuous,
    experience: Experience::Replay,
    policy: PolicyHead::SQUASHED,
    keeps_constraints: false,
    reference: Reference::Never,
    shares: &[DETERMINISTIC, "bounds_coef"],
    preset: "
        updates = 256
        env.count = 128
        evaluation.every = 16
        learner.hidden = [64, 64]
        learner.activation = 'relu'
        learner.horizon = 4
        learner.minibatches = 16
        learner.target_rate = 0.04
        learner.max_grad_norm = 1000
        learner.action_noise = 0.3
        learner.bounds_coef = 0.1
    ",
    inherits: &["normalize_observations", "noise_hold", "gamma"],
    check: |_| Ok(()),
};

settings! {
    pub struct Settings {
        /// Steps for which actions are uniformly random, at the start and when exploration starts afresh.
        #[healthy = "Usually 1,000 to 25,000."]
        random_steps: u64 = 10_000, Whole(0, limits::STEPS), Live;
    }
}
