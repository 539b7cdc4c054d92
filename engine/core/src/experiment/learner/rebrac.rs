//! Revisited behaviour-regularised actor-critic.

use super::{Actions, DETERMINISTIC, Experience, GOES_ONLINE, PolicyHead, Reference, Spec};
use crate::experiment::field::Kind::Magnitude;
use crate::experiment::field::settings;

pub(super) const SPEC: Spec = Spec {
    summary: "ReBRAC moves its actions to where a critic expects most, and pays a penalty for leaving those of a log.",
    actions: Actions::Continuous,
    experience: Experience::Log,
    policy: PolicyHead::SQUASHED,
    keeps_constraints: false,
    reference: Reference::Never,
    shares: &[DETERMINISTIC, GOES_ONLINE],
    preset: "
        updates = 64
        env.count = 64
        evaluation.every = 8
        learner.hidden = [64, 64]
        learner.activation = 'relu'
        learner.horizon = 4
        learner.max_grad_norm = 1000
        learner.learning_rate = 0.002
        learner.target_rate = 0.04
        learner.log_share = 1
        learner.replay_size = 65536
    ",
    inherits: &["normalize_observations", "gamma"],
    check: |_| Ok(()),
};

settings! {
    pub struct Settings {
        /// Weight of the actor's squared distance from the logged action, against a value of size 1.
        #[healthy = "Usually 0.001 for a random log, to 0.1 for an expert's. TD3+BC has 0.4 divided by the controls."]
        actor_penalty: f64 = 0.01, Magnitude(0.0, 100.0), Live;
        /// Weight of the same distance at the next step, in the critics' targets.
        #[healthy = "Usually 0 to 0.1. TD3+BC has 0."]
        critic_penalty: f64 = 0.01, Magnitude(0.0, 100.0), Live;
    }
}
