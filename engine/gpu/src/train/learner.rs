//! The one place that picks a learner.

use rollick_core::experiment::LearnerKind;
use rollick_core::metrics::Metrics;

use super::{curriculum, es, grpo, ppo, pqn, preferences, rollout, sac};
use crate::kernel::Kernel;
use crate::records::Run;
use crate::shape::Shape;
use crate::task::Pass;

pub(crate) fn update(pass: &mut Pass) {
    match pass.shape.kind() {
        LearnerKind::Ppo => ppo::update(pass),
        LearnerKind::Grpo => grpo::update(pass),
        LearnerKind::Pqn => pqn::update(pass),
        LearnerKind::Sac => sac::update(pass),
        LearnerKind::Es => es::update(pass),
    }
}

pub(crate) fn metrics(shape: &Shape, run: &Run) -> Metrics {
    let mut metrics = rollout::metrics(shape, run);
    metrics.measures.extend(curriculum::measures(shape, run));
    preferences::report(shape, run, &mut metrics);
    match shape.kind() {
        LearnerKind::Ppo => ppo::report(shape, run, &mut metrics),
        LearnerKind::Grpo => grpo::report(shape, run, &mut metrics),
        LearnerKind::Pqn => pqn::report(shape, run, &mut metrics),
        LearnerKind::Sac => sac::report(shape, run, &mut metrics),
        LearnerKind::Es => es::report(run, &mut metrics),
    }
    metrics
}

/// All that an update or an evaluation may dispatch, in order.
pub(crate) fn kernels(shape: &Shape) -> Vec<Kernel> {
    let own = match shape.kind() {
        LearnerKind::Ppo => ppo::KERNELS,
        LearnerKind::Grpo => grpo::KERNELS,
        LearnerKind::Pqn => pqn::KERNELS,
        LearnerKind::Sac => sac::KERNELS,
        LearnerKind::Es => es::KERNELS,
    };
    let own = [&preferences::kernels(shape), own].concat();
    let last = [
        Kernel::WeightGradients,
        Kernel::SumGradients,
        Kernel::Adam,
        Kernel::Evaluate,
        Kernel::SumEpisodes,
    ];
    let is_needed = |kernel: &Kernel| match kernel {
        Kernel::WeightGradients => !shape.is_resident() && own.iter().any(|own| own.is_loss()),
        Kernel::Multipliers => !shape.plan.experiment.constraint.is_empty(),
        Kernel::Reference | Kernel::ReferenceKl => shape.plan.is_anchored(),
        _ => true,
    };
    [&[Kernel::Collect, Kernel::SumTallies], &own[..], &last]
        .concat()
        .into_iter()
        .filter(is_needed)
        .collect()
}
