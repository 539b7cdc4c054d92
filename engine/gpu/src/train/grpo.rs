//! Group relative policy optimisation (Shao and others, 2024). Its kernels are in `learners/grpo/`.

use rollick_core::metrics::{EQUAL_GROUPS, Metrics, PASS_AT_1, PASS_AT_K};

use super::{exploration, optimiser, ppo, reference, rollout};
use crate::kernel::Kernel;
use crate::records::{Args, Run};
use crate::shape::Shape;
use crate::task::Pass;

pub(super) const KERNELS: &[Kernel] = &[
    Kernel::Explore,
    Kernel::Groups,
    Kernel::Reference,
    Kernel::Deal,
    Kernel::Grpo,
    Kernel::ReferenceKl,
];

pub(super) fn update(pass: &mut Pass) {
    rollout::collect(pass);
    compare_within_groups(pass);
    reference::score_actions(pass);
    for epoch in 0..pass.shape.plan.experiment.learner.epochs {
        deal_samples(pass, epoch);
        for minibatch in optimiser::minibatches(&pass.shape, epoch) {
            optimiser::gradient(pass, Kernel::Grpo, &minibatch);
            optimiser::adam(pass, &minibatch);
        }
    }
    reference::measure_distance(pass);
    exploration::restart(pass);
}

fn compare_within_groups(pass: &mut Pass) {
    pass.dispatch_groups(Kernel::Groups, [1, 1], Args::default());
}

fn deal_samples(pass: &mut Pass, epoch: u32) {
    let (lanes, horizon) = (pass.shape.lanes(), pass.shape.horizon());
    pass.dispatch_steps(Kernel::Deal, lanes, horizon, Args { index: epoch, ..Args::default() });
}

pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    // With every group dropped, there was no loss.
    if run.kept > 0 {
        ppo::report_policy(shape, run, metrics);
    }
    let [equal, passed, groups_passed, _] = run.measures;
    let lanes = shape.lanes() as f32;
    let groups = lanes / shape.plan.experiment.learner.group_size as f32;
    let shares = [
        (EQUAL_GROUPS, equal / groups),
        (PASS_AT_1, passed / lanes),
        (PASS_AT_K, groups_passed / groups),
    ];
    metrics.measures.extend(shares.map(|(name, share)| (name.into(), share)));
}
