//! Has a learner of whole episodes raise the mean return of the worst ones. `cap_returns.wgsl` says how.

use rollick_core::Plan;

use super::Pass;
use crate::runtime::{Kernel, LOAD, MAX_GROUP, Record};

pub(super) fn is_cautious(plan: &Plan) -> bool {
    plan.experiment.learner.worst_share() < 1.0
}

pub(super) fn settings(plan: &Plan, common: Record) -> Record {
    let learner = &plan.experiment.learner;
    common
        .with("worst_share", learner.worst_share())
        .with("worst_share_updates", learner.worst_share_updates)
}

pub(super) fn cap_returns(pass: &mut Pass) {
    if pass.shape.plans().any(is_cautious) {
        let cost = 32.0 * LOAD * f64::from(pass.shape.lanes().div_ceil(MAX_GROUP));
        pass.dispatch(Kernel::new("experience/cap_returns").group(MAX_GROUP).cost(cost), 1);
    }
}
