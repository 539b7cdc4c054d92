//! From a learner's loss kernel to new weights: minibatches, gradients and Adam.

use std::ops::Range;

use crate::kernel::Kernel;
use crate::records::Args;
use crate::shape::Shape;
use crate::task::{Pass, chunks};
use crate::wgsl::gradient_jobs;

/// As in `adam.wgsl`.
const BETAS: [f64; 2] = [0.9, 0.999];

pub(crate) struct Minibatch {
    /// Within its epoch.
    index: u32,
    /// Within its update.
    step: u32,
    /// In the epoch's shuffled order.
    places: Range<u32>,
}

/// The first ones take one sample more when they cannot all be equal.
pub(crate) fn minibatches(shape: &Shape, epoch: u32) -> impl Iterator<Item = Minibatch> + use<> {
    let (samples, count) = (shape.samples(), shape.plan.experiment.learner.minibatches);
    let start = move |index: u32| index * (samples / count) + index.min(samples % count);
    (0..count).map(move |index| Minibatch {
        index,
        step: epoch * count + index,
        places: start(index)..start(index + 1),
    })
}

pub(crate) fn shuffle(pass: &mut Pass, epoch: u32) {
    pass.dispatch(Kernel::Shuffle, pass.shape.samples(), Args { index: epoch, ..Args::default() });
}

/// The gradient of a minibatch's loss.
pub(crate) fn gradient(pass: &mut Pass, loss: Kernel, minibatch: &Minibatch) {
    let shape = pass.shape.clone();
    let total = minibatch.places.len() as u32;
    let gradient_grid =
        [gradient_jobs(&shape), 2 * shape.splits().div_ceil(shape.tuning.gradient_group[1])];
    for (first, count) in chunks(minibatch.places.clone(), 4 * shape.chunk_rows()) {
        // As in `gradients.wgsl`.
        let flags = (first == minibatch.places.start).into();
        let args = Args { first, count, total, flags, index: minibatch.index, ..Args::default() };
        if shape.is_resident() {
            pass.dispatch_groups(loss, [shape.splits(), 2], args);
        } else {
            pass.dispatch_groups(loss, [count.div_ceil(4 * loss.group(&shape)), 2], args);
            pass.dispatch_groups(Kernel::WeightGradients, gradient_grid, args);
        }
    }
    pass.dispatch_groups(
        Kernel::SumGradients,
        [shape.slot_groups(), 1],
        Args { index: minibatch.step, ..Args::default() },
    );
}

pub(crate) fn adam(pass: &mut Pass, minibatch: &Minibatch) {
    let learner = &pass.shape.plan.experiment.learner;
    let earlier = f64::from(pass.update) * f64::from(learner.epochs * learner.minibatches);
    let numbers =
        BETAS.map(|beta| (1.0 - beta.powf(earlier + f64::from(minibatch.step + 1))) as f32);
    pass.dispatch_groups(
        Kernel::Adam,
        [pass.shape.slot_groups(), 1],
        Args { numbers, ..Args::default() },
    );
}
