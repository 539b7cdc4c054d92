//! What learners share that follow a clipped policy gradient, and may be kept near their first policy.

use rollick_core::Plan;
use rollick_core::metrics::{Metrics, REFERENCE_KL};

use super::exploration;
use crate::experience::{Pass, Run, Shape, Spec, actor, rollout, sequences};
use crate::nn::{self, Network, REDUCE_GROUP};
use crate::runtime::{Kernel, LOAD, Record};

/// The most samples that one workgroup sums in one dispatch, which cannot be cut.
const REDUCED_SAMPLES: u32 = 1 << 20;

/// The actor gives logits, or means beside which it learns log deviations.
pub(super) fn spec(plan: &Plan, policy: &'static str) -> Spec {
    let outputs = plan.environment.policy_outputs();
    let log_std = ("log_std", outputs, plan.experiment.learner.action_std.ln());
    let parameters = (!plan.environment.is_discrete()).then_some(log_std);
    let copies = Vec::from_iter(plan.is_anchored().then_some(("reference", "actor")));
    let networks = vec![Network { parameters, ..actor(plan, outputs) }];
    Spec { networks, copies, policy, ..Spec::default() }
}

pub(super) fn settings(plan: &Plan, [clip_low, clip_high]: [f64; 2], common: Record) -> Record {
    let learner = &plan.experiment.learner;
    common
        .with("clip_low", clip_low)
        .with("clip_high", clip_high)
        .with("kl_coef", learner.kl_coef)
        .with("mirror_coef", learner.mirror_coef)
        .with("entropy_coef", learner.entropy_coef)
        .with("anneals_entropy", learner.anneal_entropy)
        .with("bounds_coef", learner.bounds_coef)
        .with("first_log_std", learner.action_std.ln())
}

fn has_penalty(plan: &Plan) -> bool {
    plan.is_anchored() && plan.experiment.learner.kl_coef > 0.0
}

/// Finds how likely the run's first policy makes each action, if there is a penalty for leaving that.
pub(super) fn score_by_reference(pass: &mut Pass) {
    if pass.shape.plans().any(has_penalty) {
        // The reference is the only copy.
        sequences::recall_all(pass, pass.shape.networks.trained());
        let samples = pass.shape.samples();
        let flops = f64::from(samples) * pass.shape.networks.flops([0]);
        let kernel = Kernel::new("learners/policy_gradient/reference");
        nn::infer(pass, kernel.flops(flops), [samples, 1]);
    }
}

pub(super) fn measure_reference_kl(pass: &mut Pass) {
    if pass.shape.plans().any(has_penalty) {
        let count = pass.shape.minibatch_size().min(REDUCED_SAMPLES);
        let kernel = Kernel::new("learners/policy_gradient/reference_kl").group(REDUCE_GROUP);
        let kernel = kernel.cost(2.0 * LOAD * f64::from(count.div_ceil(REDUCE_GROUP)));
        pass.dispatch(rollout::minibatches(&pass.shape, 0)[0].chunk(kernel, (0, count)), 1);
    }
}

pub(super) fn explore_again(pass: &mut Pass) {
    let environment = &pass.shape.plan.environment;
    match environment.is_discrete() {
        true => exploration::shrink_head(pass, "learners/policy_gradient/has_collapsed"),
        false => exploration::restore_noise(pass, environment.policy_outputs()),
    }
}

/// Reports the statistics of `clipped.wgsl`.
pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    [metrics.policy_loss, metrics.entropy, metrics.approx_kl, metrics.clipfrac] =
        run.statistics(0, shape.optimiser_steps()).map(Some);
    if has_penalty(&shape.plan) {
        metrics.measures.insert(REFERENCE_KL.into(), run.reference_kl);
    }
}
