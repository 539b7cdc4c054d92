//! Parallelised Q-networks (Gallici and others, 2025). Its kernels are in `learners/pqn/`.

use rollick_core::metrics::{EPSILON, Metrics, Q_VALUE};

use super::{advantages, optimiser, rollout};
use crate::kernel::Kernel;
use crate::records::Run;
use crate::shape::Shape;
use crate::task::Pass;

pub(super) const KERNELS: &[Kernel] =
    &[Kernel::Values, Kernel::Advantages, Kernel::Shuffle, Kernel::Pqn];

pub(super) fn update(pass: &mut Pass) {
    rollout::collect(pass);
    // With each state worth its best choice, these give the targets of Q(λ).
    advantages::estimate(pass);
    for epoch in 0..pass.shape.plan.experiment.learner.epochs {
        optimiser::shuffle(pass, epoch);
        for minibatch in optimiser::minibatches(&pass.shape, epoch) {
            optimiser::gradient(pass, Kernel::Pqn, &minibatch);
            optimiser::adam(pass, &minibatch);
        }
    }
}

pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    let [squared_error, value, ..] = optimiser::statistics(shape, run, 0);
    let learner = &shape.plan.experiment.learner;
    // As in `acting.wgsl`, before this update.
    let steps = f64::from(run.updates.saturating_sub(1 + shape.plan.restarts.exploration))
        * f64::from(shape.samples());
    let progress = (steps / learner.own.pqn.epsilon_steps as f64).min(1.0);
    let epsilon = learner.own.pqn.epsilon_start
        + progress * (learner.own.pqn.epsilon_end - learner.own.pqn.epsilon_start);
    metrics.value_loss = Some(squared_error);
    metrics.measures.extend([(Q_VALUE.into(), value), (EPSILON.into(), epsilon as f32)]);
}
