//! Proximal policy optimisation (Schulman and others, 2017). Its loss is in `ppo.wgsl`.

use rollick_core::metrics::Metrics;

use super::{advantages, curriculum, optimiser, rollout};
use crate::kernel::Kernel;
use crate::records::{Args, Run};
use crate::shape::Shape;
use crate::task::Pass;

pub(crate) fn update(pass: &mut Pass) {
    rollout::collect(pass);
    advantages::estimate(pass);
    for epoch in 0..pass.shape.plan.experiment.learner.epochs {
        optimiser::shuffle(pass, epoch);
        measure_advantages(pass);
        for minibatch in optimiser::minibatches(&pass.shape, epoch) {
            optimiser::gradient(pass, Kernel::Ppo, &minibatch);
            optimiser::adam(pass, &minibatch);
        }
    }
}

pub(crate) fn measure_advantages(pass: &mut Pass) {
    let minibatches = pass.shape.plan.experiment.learner.minibatches;
    pass.dispatch_groups(Kernel::MinibatchMoments, [minibatches, 1], Args::default());
}

pub(crate) fn metrics(shape: &Shape, run: &Run) -> Metrics {
    let learner = &shape.plan.experiment.learner;
    let steps = (learner.epochs * learner.minibatches) as f32;
    let [actor, critic] = run.losses.map(|sums| sums.map(|sum| sum / steps));
    let [policy_loss, entropy, approx_kl, clipfrac] = actor;
    let [value_loss, mean_return, mean_square_return, advantage_variance] = critic;
    let return_variance = mean_square_return - mean_return * mean_return;
    let samples = shape.samples() as f32;
    Metrics {
        episodes: rollout::episode_means(shape, run),
        episode_count: run.episodes[0] as u32,
        term_sizes: run.term_sizes[..shape.terms()].iter().map(|sum| sum / samples).collect(),
        negative_share: run.negative_steps / samples,
        measures: curriculum::measures(shape, run),
        policy_loss,
        value_loss,
        entropy,
        approx_kl,
        clipfrac,
        explained_variance: if return_variance > 0.0 {
            1.0 - advantage_variance / return_variance
        } else {
            0.0
        },
    }
}

/// Floating-point operations of the networks' matrix products, for one step of experience.
pub(crate) fn flops_per_step(shape: &Shape) -> f64 {
    Kernel::training(shape).into_iter().map(|kernel| kernel_flops_per_step(shape, kernel)).sum()
}

/// One kernel's part of that. In each epoch, the way forward, the way back and the weights' gradient
/// count as one forward pass each.
pub(crate) fn kernel_flops_per_step(shape: &Shape, kernel: Kernel) -> f64 {
    let [actor, critic] = ["actor", "critic"].map(|network| shape.network.useful_flops(network));
    let epochs = (actor + critic) * f64::from(shape.plan.experiment.learner.epochs);
    match kernel {
        Kernel::Collect => actor,
        Kernel::Values => critic,
        Kernel::Ppo if shape.is_resident() => 3.0 * epochs,
        Kernel::Ppo => 2.0 * epochs,
        Kernel::WeightGradients => epochs,
        _ => 0.0,
    }
}
