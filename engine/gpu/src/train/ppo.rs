//! Proximal policy optimisation (Schulman and others, 2017). Its loss is in `learners/ppo/`.

use rollick_core::metrics::{Metrics, limit_of, multiplier_of};

use super::{advantages, exploration, optimiser, reference, rollout};
use crate::kernel::{Kernel, REDUCED_SAMPLES};
use crate::records::{Args, Run};
use crate::shape::Shape;
use crate::task::{Pass, chunks};

pub(super) const KERNELS: &[Kernel] = &[
    Kernel::Explore,
    Kernel::Multipliers,
    Kernel::Values,
    Kernel::Advantages,
    Kernel::Reference,
    Kernel::Shuffle,
    Kernel::MinibatchMoments,
    Kernel::Ppo,
    Kernel::ReferenceKl,
];

pub(crate) fn update(pass: &mut Pass) {
    rollout::collect(pass);
    steer_multipliers(pass);
    advantages::estimate(pass);
    reference::score_actions(pass);
    for epoch in 0..pass.shape.plan.experiment.learner.epochs {
        optimiser::shuffle(pass, epoch);
        measure_advantages(pass);
        for minibatch in optimiser::minibatches(&pass.shape, epoch) {
            optimiser::gradient(pass, Kernel::Ppo, &minibatch);
            optimiser::adam(pass, &minibatch);
        }
    }
    reference::measure_distance(pass);
    exploration::restart(pass);
}

fn steer_multipliers(pass: &mut Pass) {
    if !pass.shape.plan.experiment.constraint.is_empty() {
        pass.dispatch(Kernel::Multipliers, 1, Args::default());
    }
}

fn measure_advantages(pass: &mut Pass) {
    let grid = [pass.shape.minibatches(), 1];
    for (first, count) in chunks(0..pass.shape.minibatch_size(), REDUCED_SAMPLES) {
        pass.dispatch_groups(
            Kernel::MinibatchMoments,
            grid,
            Args { first, count, ..Args::default() },
        );
    }
}

pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    report_policy(shape, run, metrics);
    let [value_loss, mean_return, mean_square_return, advantage_variance] =
        optimiser::statistics(shape, run, 1);
    let return_variance = mean_square_return - mean_return * mean_return;
    metrics.value_loss = Some(value_loss);
    metrics.explained_variance =
        Some(if return_variance > 0.0 { 1.0 - advantage_variance / return_variance } else { 0.0 });
    for ((name, constraint), price) in
        shape.plan.experiment.constraint.iter().zip(&run.measures[1..])
    {
        metrics
            .measures
            .extend([(limit_of(name), constraint.limit as f32), (multiplier_of(name), *price)]);
    }
}

/// The statistics of `clipped.wgsl`.
pub(super) fn report_policy(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    [metrics.policy_loss, metrics.entropy, metrics.approx_kl, metrics.clipfrac] =
        optimiser::statistics(shape, run, 0).map(Some);
    reference::report(shape, run, metrics);
}
