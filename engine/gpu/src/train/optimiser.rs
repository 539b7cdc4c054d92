//! From a learner's loss kernel to new weights: minibatches, gradients and Adam.

use std::ops::Range;

use rollick_core::experiment::LearnerKind;

use crate::kernel::Kernel;
use crate::records::{Args, Run};
use crate::shape::{CLONING_SAMPLES, Shape};
use crate::task::{Pass, chunks};
use crate::wgsl::gradient_jobs;

/// As in `adam.wgsl`.
const BETAS: [f64; 2] = [0.9, 0.999];
// As in `gradients.wgsl`.
const FIRST_CHUNK: u32 = 1;
const RAGGED: u32 = 2;

/// What one step of the optimiser learns from.
pub(crate) struct Minibatch {
    /// Within its epoch.
    index: u32,
    /// Within its update, and how many that has.
    step: u32,
    steps: u32,
    /// In the epoch's shuffled order.
    places: Range<u32>,
    /// Only the GPU knows how many of its places are filled.
    is_ragged: bool,
    networks: Range<u32>,
    /// In place of the learner's own.
    rate: f32,
    /// For the loss.
    number: f32,
}

pub(super) fn steps_per_update(shape: &Shape) -> u32 {
    match shape.kind() {
        LearnerKind::Sac | LearnerKind::Es => shape.minibatches(),
        _ => shape.plan.experiment.learner.epochs * shape.minibatches(),
    }
}

impl Minibatch {
    /// One that is drawn afresh, and no part of an epoch.
    pub(crate) fn drawn(shape: &Shape, step: u32) -> Self {
        Self {
            index: step,
            step,
            steps: steps_per_update(shape),
            places: 0..shape.minibatch_size(),
            is_ragged: false,
            networks: shape.network.learners_own(),
            rate: 0.0,
            number: 0.0,
        }
    }

    /// Of the reward networks: each step of some pairs.
    pub(crate) fn of_pairs(shape: &Shape, step: u32) -> Self {
        let preferences = &shape.plan.experiment.preferences;
        Self {
            steps: preferences.minibatches,
            places: 0..preferences.pairs * shape.pair_steps(),
            networks: shape.network.ensemble(),
            rate: preferences.learning_rate as f32,
            number: preferences.size_coef as f32,
            ..Self::drawn(shape, step)
        }
    }

    /// Of the actor alone, from `count` demonstrated steps. Each is an update of its own.
    pub(crate) fn of_demonstrations(count: u32, rate: f32) -> Self {
        let (places, networks) = (0..CLONING_SAMPLES, 0..1);
        Self {
            index: count,
            step: 0,
            steps: 1,
            places,
            is_ragged: false,
            networks,
            rate,
            number: 0.0,
        }
    }

    pub(crate) fn args(&self) -> Args {
        Args {
            index: self.index,
            total: self.places.len() as u32,
            flags: if self.is_ragged { RAGGED } else { 0 },
            networks: [self.networks.start, self.networks.len() as u32],
            rate: self.rate,
            numbers: [self.number, 0.0],
            ..Args::default()
        }
    }
}

/// The first ones take one sample more when they cannot all be equal.
pub(crate) fn minibatches(shape: &Shape, epoch: u32) -> impl Iterator<Item = Minibatch> + use<> {
    let (samples, count) = (shape.samples(), shape.minibatches());
    let start = |index: u32| index * (samples / count) + index.min(samples % count);
    let minibatch = |index| Minibatch {
        index,
        places: start(index)..start(index + 1),
        is_ragged: shape.kind().is_episodic(),
        ..Minibatch::drawn(shape, epoch * count + index)
    };
    (0..count).map(minibatch).collect::<Vec<_>>().into_iter()
}

pub(crate) fn shuffle(pass: &mut Pass, epoch: u32) {
    pass.dispatch(Kernel::Shuffle, pass.shape.samples(), Args { index: epoch, ..Args::default() });
}

/// The gradient of a minibatch's loss.
pub(crate) fn gradient(pass: &mut Pass, loss: Kernel, minibatch: &Minibatch) {
    let (shape, networks) = (pass.shape.clone(), minibatch.networks.len() as u32);
    let gradient_grid =
        [gradient_jobs(&shape), networks * shape.splits().div_ceil(shape.tuning.gradient_group[1])];
    for (first, count) in chunks(minibatch.places.clone(), 4 * shape.chunk_rows()) {
        let mut args = Args { first, count, ..minibatch.args() };
        args.flags |= if first == minibatch.places.start { FIRST_CHUNK } else { 0 };
        if shape.is_resident() {
            pass.dispatch_groups(loss, [shape.splits(), networks], args);
        } else {
            pass.dispatch_groups(loss, [count.div_ceil(4 * loss.group(&shape)), networks], args);
            pass.dispatch_groups(Kernel::WeightGradients, gradient_grid, args);
        }
    }
    sum_gradient(pass, minibatch);
}

/// From its splits.
pub(crate) fn sum_gradient(pass: &mut Pass, minibatch: &Minibatch) {
    let args = Args { index: minibatch.step, ..minibatch.args() };
    pass.dispatch_groups(Kernel::SumGradients, [pass.shape.slot_groups(), 1], args);
}

pub(crate) fn adam(pass: &mut Pass, minibatch: &Minibatch) {
    let taken = f64::from(pass.update) * f64::from(minibatch.steps) + f64::from(minibatch.step + 1);
    let args =
        Args { numbers: BETAS.map(|beta| (1.0 - beta.powf(taken)) as f32), ..minibatch.args() };
    pass.dispatch_groups(Kernel::Adam, [pass.shape.slot_groups(), 1], args);
}

/// The four figures that a network's loss keeps, as means over the latest update.
pub(crate) fn statistics(shape: &Shape, run: &Run, network: usize) -> [f32; 4] {
    run.losses[network].map(|sum| sum / steps_per_update(shape) as f32)
}
