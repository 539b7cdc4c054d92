//! What a penalty for leaving the run's first policy needs. Without such a penalty, none of it runs.

use rollick_core::Plan;
use rollick_core::metrics::{Metrics, REFERENCE_KL};

use super::optimiser;
use crate::kernel::{Kernel, REDUCED_SAMPLES};
use crate::records::{Args, Run};
use crate::shape::Shape;
use crate::task::Pass;

fn has_penalty(plan: &Plan) -> bool {
    plan.is_anchored() && plan.experiment.learner.kl_coef > 0.0
}

pub(super) fn score_actions(pass: &mut Pass) {
    if pass.shape.plans().any(has_penalty) {
        pass.dispatch_held(Kernel::Reference, [pass.shape.samples(), 1], Args::default());
    }
}

pub(super) fn measure_distance(pass: &mut Pass) {
    if pass.shape.plans().any(has_penalty) {
        let first = optimiser::minibatches(&pass.shape, 0).next().expect("there is a minibatch");
        let count = pass.shape.minibatch_size().min(REDUCED_SAMPLES);
        pass.dispatch_groups(Kernel::ReferenceKl, [1, 1], Args { count, ..first.args() });
    }
}

pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    metrics
        .measures
        .extend(has_penalty(&shape.plan).then(|| (REFERENCE_KL.into(), run.reference_kl)));
}
