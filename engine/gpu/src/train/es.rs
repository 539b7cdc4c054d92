//! Evolution strategies (Salimans and others, 2017). Its kernels are in `learners/es/`.

use rollick_core::metrics::{FITNESS_SPREAD, Metrics};

use super::optimiser::{self, Minibatch};
use super::{exploration, rollout};
use crate::kernel::Kernel;
use crate::records::{Args, Run};
use crate::task::Pass;

pub(super) const KERNELS: &[Kernel] =
    &[Kernel::Perturb, Kernel::Fitness, Kernel::Ranks, Kernel::Estimate, Kernel::Explore];

pub(super) fn update(pass: &mut Pass) {
    let step = Minibatch::drawn(&pass.shape, 0);
    perturb_weights(pass);
    rollout::collect(pass);
    rank_members(pass);
    estimate_gradient(pass);
    optimiser::sum_gradient(pass, &step);
    optimiser::adam(pass, &step);
    exploration::shrink_head(pass);
}

fn perturb_weights(pass: &mut Pass) {
    let network = &pass.shape.network;
    let grid = [network.size().div_ceil(Kernel::Perturb.group(&pass.shape)), network.members / 2];
    pass.dispatch_groups(Kernel::Perturb, grid, Args::default());
}

fn rank_members(pass: &mut Pass) {
    let members = pass.shape.network.members;
    pass.dispatch(Kernel::Fitness, members, Args::default());
    pass.dispatch(Kernel::Ranks, members, Args::default());
}

fn estimate_gradient(pass: &mut Pass) {
    pass.dispatch(Kernel::Estimate, pass.shape.network.size() + 1, Args::default());
}

pub(super) fn report(run: &Run, metrics: &mut Metrics) {
    metrics.measures.insert(FITNESS_SPREAD.into(), run.measures[0]);
}
