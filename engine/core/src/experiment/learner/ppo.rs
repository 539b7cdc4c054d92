//! Proximal policy optimisation. Every environment has a preset for it, so it has no general one.

use super::{Actions, Experience, POLICY_GRADIENT, PolicyHead, Reference, Spec};
use crate::experiment::field::Kind::{Flag, Magnitude, Number};
use crate::experiment::field::settings;

pub(super) const SPEC: Spec = Spec {
    summary: "PPO makes actions likelier when they turn out better than its value network expected.",
    actions: Actions::Any,
    experience: Experience::Rollout,
    policy: PolicyHead::PLAIN,
    keeps_constraints: true,
    reference: Reference::AfterStart,
    shares: &[POLICY_GRADIENT, "value_head_gain critic_sees_state values_by_term"],
    preset: "",
    inherits: &[],
    check: |_| Ok(()),
};

settings! {
    pub struct Settings {
        /// How far one update gains from changing an action's probability, as a share of it.
        #[healthy = "Usually 0.1 to 0.3."]
        clip: f64 = 0.2, Number(0.001, 10.0), Live;
        /// Weight of the value network's squared error in the loss.
        #[healthy = "Usually 0.25 to 1."]
        value_coef: f64 = 0.5, Magnitude(0.0, 100.0), Live;
        /// Shift and scale each minibatch's advantages to mean 0 and deviation 1.
        #[healthy = "Usually on."]
        normalize_advantages: bool = true, Flag, Live;
    }
}
