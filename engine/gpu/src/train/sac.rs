//! Soft actor-critic (Haarnoja and others, 2018). Its kernels are in `learners/sac/`.

use rollick_core::metrics::{Metrics, Q_VALUE, REPLAY_STORED, TEMPERATURE};

use super::optimiser::{self, Minibatch};
use super::{exploration, rollout};
use crate::kernel::Kernel;
use crate::records::{Args, Run};
use crate::shape::Shape;
use crate::task::Pass;

pub(super) const KERNELS: &[Kernel] =
    &[Kernel::Explore, Kernel::Draw, Kernel::Critique, Kernel::Sac, Kernel::Follow];

pub(super) fn update(pass: &mut Pass) {
    rollout::collect(pass);
    for step in 0..pass.shape.minibatches() {
        let minibatch = Minibatch::drawn(&pass.shape, step);
        draw_from_replay(pass, &minibatch);
        value_actions(pass);
        optimiser::gradient(pass, Kernel::Sac, &minibatch);
        optimiser::adam(pass, &minibatch);
        move_targets(pass);
    }
    exploration::restore_noise(pass, 1);
}

fn draw_from_replay(pass: &mut Pass, minibatch: &Minibatch) {
    pass.dispatch_held(Kernel::Draw, [pass.shape.minibatch_size(), 2], minibatch.args());
}

fn value_actions(pass: &mut Pass) {
    pass.dispatch_held(Kernel::Critique, [pass.shape.minibatch_size(), 4], Args::default());
}

fn move_targets(pass: &mut Pass) {
    let invocations = (2 * pass.shape.network.size()).div_ceil(pass.shape.tuning.span);
    pass.dispatch(Kernel::Follow, invocations, Args::default());
}

pub(super) fn report(shape: &Shape, run: &Run, metrics: &mut Metrics) {
    let [[loss, entropy, temperature, _], first, second] =
        [0, 1, 2].map(|network| optimiser::statistics(shape, run, network));
    (metrics.policy_loss, metrics.entropy) = (Some(loss), Some(entropy));
    metrics.value_loss = Some(first[0].midpoint(second[0]));
    let stored = run.replayed.min(shape.replay_rollouts()) * shape.samples();
    let measures = [
        (Q_VALUE, first[1].midpoint(second[1])),
        (TEMPERATURE, temperature),
        (REPLAY_STORED, stored as f32),
    ];
    metrics.measures.extend(measures.map(|(name, value)| (name.into(), value)));
}
