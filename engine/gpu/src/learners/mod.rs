//! The list of learners, and the parts that several of them share. Each learner has a folder here, and
//! one of the same name in `shaders/learners/`.

mod bc;
pub(crate) mod cloning;
mod deterministic;
mod es;
mod exploration;
mod grpo;
mod iql;
pub(crate) mod off_policy;
mod policy_gradient;
mod ppo;
mod pqn;
mod rebrac;
mod sac;
mod td3;

use rollick_core::Plan;
use rollick_core::experiment::LearnerKind;

use crate::experience::{Learner, Shape};
use crate::runtime::Tuning;

fn learner(kind: LearnerKind) -> &'static dyn Learner {
    match kind {
        LearnerKind::Ppo => &ppo::Ppo,
        LearnerKind::Grpo => &grpo::Grpo,
        LearnerKind::Pqn => &pqn::Pqn,
        LearnerKind::Sac => &sac::Sac,
        LearnerKind::Td3 => &td3::Td3,
        LearnerKind::Es => &es::Es,
        LearnerKind::Iql => &iql::Iql,
        LearnerKind::Rebrac => &rebrac::Rebrac,
        LearnerKind::Bc => &bc::Bc,
    }
}

/// The shape of one plan, or of several with the same `batch_key`.
pub(crate) fn shape_of(plans: impl Into<Vec<Plan>>, tuning: Tuning) -> Shape {
    let plans: Vec<_> = plans.into();
    Shape::new(learner(plans[0].experiment.learner.kind), plans, tuning)
}
