//! Floating-point operations of the learner's matrix products, for one step of experience.

use rollick_core::experiment::LearnerKind;

use super::learner;
use crate::kernel::Kernel;
use crate::shape::Shape;

pub(crate) fn per_step(shape: &Shape) -> f64 {
    learner::kernels(shape).into_iter().map(|kernel| of_kernel(shape, kernel)).sum()
}

/// The way forward, the way back and the weights' gradient count as one forward pass each.
pub(crate) fn of_kernel(shape: &Shape, kernel: Kernel) -> f64 {
    let network = &shape.network;
    let trained: Vec<_> =
        network.learners_own().map(|at| network.useful_flops(at as usize)).collect();
    let (actor, last) = (trained[0], trained[trained.len() - 1]);
    // How often each step is learned from.
    let uses = match shape.kind() {
        LearnerKind::Sac => {
            f64::from(shape.minibatches() * shape.minibatch_size()) / f64::from(shape.samples())
        }
        _ => shape.plan.experiment.learner.epochs.into(),
    };
    let learning = uses * trained.iter().sum::<f64>();
    match kernel {
        Kernel::Collect => actor,
        Kernel::Values => last,
        Kernel::Draw => 2.0 * uses * actor,
        Kernel::Critique => 6.0 * uses * last,
        Kernel::BradleyTerry => 0.0,
        Kernel::WeightGradients => learning,
        _ if kernel.is_loss() && shape.is_resident() => 3.0 * learning,
        _ if kernel.is_loss() => 2.0 * learning,
        _ => 0.0,
    }
}
