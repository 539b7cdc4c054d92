//! Twin delayed deep deterministic policy gradients.

use super::{Actions, Experience, PolicyHead, Reference, Spec};
use crate::experiment::field::Kind::{Magnitude, Whole};
use crate::experiment::field::settings;

pub(super) const SPEC: Spec = Spec {
    summary: "TD3 learns from a replay buffer of past steps, and moves its actions to where a critic expects most.",
    actions: Actions::Continuous,
    experience: Experience::Replay,
    policy: PolicyHead { family: "td3", has_layer_norm: false, is_squashed: true },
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
        learner.target_rate = 0.04
        learner.max_grad_norm = 1000
        learner.action_noise = 0.3
    ",
    inherits: &["normalize_observations", "noise_hold", "gamma"],
    check: |_| Ok(()),
};

settings! {
    pub struct Settings {
        /// Deviation of the noise on actions in training. 1 is half a control's range.
        #[healthy = "Usually 0.1 to 0.3."]
        action_noise: f64 = 0.1, Magnitude(0.0, 10.0), Live;
        /// Steps for which actions are uniformly random, at the start and when exploration starts afresh.
        #[healthy = "Usually 1,000 to 25,000."]
        random_steps: u64 = 10_000, Whole(0, 1_000_000_000_000), Live;
        /// Deviation of the noise on the target policy's actions, which smooths the critics' targets.
        #[healthy = "Usually 0.1 to 0.2."]
        target_noise: f64 = 0.2, Magnitude(0.0, 10.0), Live;
        /// The most that this noise can be.
        #[healthy = "Usually 0.5."]
        target_noise_clip: f64 = 0.5, Magnitude(0.0, 10.0), Live;
        /// The actor and the target networks move once in this many steps of the critics.
        #[healthy = "Usually 2."]
        policy_delay: u32 = 2, Whole(1, 64), Restart;
    }
}
