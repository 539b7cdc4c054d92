//! From a loss to new weights: minibatches, gradients and Adam.

use std::ops::Range;

use super::{BackEnd, Model, REDUCE_GROUP, banded, fused, tiled};
use crate::runtime::{Kernel, LOAD, Pass, Tuning, chunks};

pub(super) const BETAS: [f64; 2] = [0.9, 0.999];
/// The most floating-point operations of a workgroup that owns a run, in one dispatch.
const MAX_OWNED_COST: f64 = 4e8;
/// Each invocation of Adam adds up this many parts of the squared length sooner than another dispatch would.
const FEW_PARTS: u32 = 64;

/// What one step of the optimiser learns from.
pub(crate) struct Minibatch {
    /// The networks that it trains.
    pub(crate) networks: Range<u32>,
    /// Its number among those networks' steps in an update, and how many they have.
    pub(crate) step: u32,
    pub(crate) steps: u32,
    /// Its number within its epoch.
    pub(crate) index: u32,
    /// The loss's `sample_at` says which sample each of these is.
    pub(crate) places: Range<u32>,
    /// The module that says how many of those places are filled.
    pub(crate) sizes: &'static str,
    /// A learning rate in place of the learner's own, or 0.
    pub(crate) rate: f64,
}

impl Minibatch {
    pub(crate) fn new(networks: Range<u32>, size: u32, step: u32, steps: u32) -> Self {
        let sizes = "nn/full_minibatch";
        Self { networks, step, steps, index: step, places: 0..size, sizes, rate: 0.0 }
    }

    /// Gives a kernel `minibatch_size` and `chunk_size`, for `count` places from `first`.
    pub(crate) fn chunk(&self, kernel: Kernel, (first, count): (u32, u32)) -> Kernel {
        (self.of_networks(kernel).import(self.sizes))
            .arg("index", self.index)
            .arg("start", self.places.start)
            .arg("size", self.places.len() as u32)
            .arg("first", first)
            .arg("count", count)
    }

    fn with_rates(&self, kernel: Kernel, update: u32) -> Kernel {
        let taken = f64::from(update) * f64::from(self.steps) + f64::from(self.step + 1);
        kernel.arg("corrections", BETAS.map(|beta| 1.0 - beta.powf(taken))).arg("rate", self.rate)
    }

    fn of_networks(&self, kernel: Kernel) -> Kernel {
        kernel.arg("first_network", self.networks.start).arg("networks", self.networks.len() as u32)
    }
}

/// Takes one step of Adam down a loss, which is a kernel as `loss.wgsl` describes.
pub(crate) fn descend(pass: &mut Pass<impl Model>, loss: Kernel, minibatch: &Minibatch) {
    let networks = pass.shape.networks();
    // Then one workgroup has all of a network's gradient, and can find its length too.
    let is_whole = networks.back_end == BackEnd::Resident
        && networks.memory_blocks() == 0
        && networks.splits() == 1
        && minibatch.places.len() as u32 <= 4 * networks.chunk_rows();
    find_partials(pass, loss, minibatch, is_whole);
    match is_whole {
        true => adam(pass, minibatch, minibatch.networks.len() as u32),
        false => step(pass, minibatch),
    }
}

/// Leaves the partial sums of a loss's gradient in `gradients`, but for the memory's. Any derivatives by the hidden
/// state go to `memory_slopes`.
pub(crate) fn differentiate(pass: &mut Pass<impl Model>, loss: Kernel, minibatch: &Minibatch) {
    find_partials(pass, loss, minibatch, false);
}

fn find_partials(pass: &mut Pass<impl Model>, loss: Kernel, minibatch: &Minibatch, is_whole: bool) {
    let shape = pass.shape.clone();
    let (networks, rows) = (shape.networks(), minibatch.networks.len() as u32);
    let (splits, [across, splits_across]) = (networks.splits(), pass.tuning.gradient_group);
    let split_cost = networks.row_cost() * f64::from(networks.chunk_rows().div_ceil(splits));
    for (first, count) in chunks(minibatch.places.clone(), 4 * networks.chunk_rows()) {
        // The way forward, the way back and the weights' gradient each take this many operations.
        let flops = f64::from(count) * networks.flops(minibatch.networks.clone());
        let loss = minibatch.chunk(loss.clone(), (first, count)).group(networks.group());
        let cost = 3.0 * split_cost;
        match networks.back_end {
            BackEnd::Fused => {
                let loss = loss.import("nn/fused/splits").cost(cost / f64::from(networks.group()));
                pass.dispatch_groups(loss.flops(3.0 * flops), [splits, rows]);
            }
            BackEnd::Resident => {
                let loss = loss.arg("is_whole", is_whole).arg("step", minibatch.step);
                let loss = loss.cost(split_cost / f64::from(networks.group()));
                pass.dispatch_groups(loss.flops(3.0 * flops), [splits, rows]);
            }
            BackEnd::Private => {
                pass.dispatch_rows(loss.cost(cost).flops(3.0 * flops), [splits, rows])
            }
            BackEnd::Banded => banded::differentiate(pass, loss, minibatch, (first, count), flops),
            BackEnd::Tiled => {
                let loss = loss.cost(2.0 * networks.row_cost());
                pass.dispatch_rows(loss.flops(2.0 * flops), [count.div_ceil(4), rows]);
                let jobs = tiled::gradient_jobs(networks);
                let sums =
                    minibatch.chunk(Kernel::new("nn/tiled/weight_gradients"), (first, count));
                let sums =
                    sums.group(across * splits_across).cost(split_cost / f64::from(jobs * across));
                pass.dispatch_groups(
                    sums.flops(flops),
                    [jobs, rows * splits.div_ceil(splits_across)],
                );
            }
        }
    }
}

/// Takes a step for each of an epoch's minibatches. Where those are small, a workgroup takes many steps in one
/// dispatch, by the module `epoch`.
pub(crate) fn descend_each(
    pass: &mut Pass<impl Model>,
    loss: Kernel,
    minibatches: &[Minibatch],
    epoch: &'static str,
) {
    let shape = pass.shape.clone();
    let (networks, cost) = (shape.networks(), fused::step_cost(shape.networks()));
    if networks.back_end != BackEnd::Fused || !fused::is_owned(networks) {
        return minibatches.iter().for_each(|one| descend(pass, loss.clone(), one));
    }
    for steps in minibatches.chunks((MAX_OWNED_COST / cost).max(1.0) as usize) {
        let (first, group) = (&steps[0], networks.group());
        let samples: usize = steps.iter().map(|one| one.places.len()).sum();
        let kernel = first.with_rates(first.of_networks(loss.clone().import(epoch)), pass.update);
        let kernel = (kernel.arg("index", first.index).arg("step", first.step))
            .arg("minibatches", steps.len() as u32)
            .cost(cost * steps.len() as f64 / f64::from(group))
            .flops(3.0 * samples as f64 * networks.flops(first.networks.clone()));
        pass.dispatch_groups(kernel.group(group), [1, 1]);
    }
}

/// Takes one step of Adam down the gradient whose partial sums are in `gradients`.
pub(crate) fn step(pass: &mut Pass<impl Model>, minibatch: &Minibatch) {
    let (networks, Tuning { span, span_group, stripe, .. }) = (pass.shape.networks(), pass.tuning);
    let (splits, groups) = (networks.splits(), networks.slot_groups());
    let reduce = if span_group == stripe { "nn/lavapipe/reduce" } else { "runtime/reduce" };
    let sum = minibatch.of_networks(Kernel::new("nn/sum_gradients").import(reduce));
    let sum = sum.group(span_group).arg("step", minibatch.step);
    let sum = sum.cost(LOAD * f64::from(splits.div_ceil(networks.summers()) * span));
    pass.dispatch_groups(sum, [groups, 1]);
    let parts = if groups > FEW_PARTS { 1 } else { groups };
    if parts < groups {
        let cost = LOAD * f64::from(groups.div_ceil(REDUCE_GROUP));
        pass.dispatch(Kernel::new("nn/sum_squares").group(REDUCE_GROUP).cost(cost), 1);
    }
    adam(pass, minibatch, parts);
}

/// The gradient is in the first split's place, and its squared length is in so many parts.
fn adam(pass: &mut Pass<impl Model>, minibatch: &Minibatch, parts: u32) {
    let (slots, Tuning { span, span_group, .. }) = (pass.shape.networks().slots(), pass.tuning);
    let kernel = minibatch.with_rates(minibatch.of_networks(Kernel::new("nn/adam")), pass.update);
    let kernel = kernel.arg("parts", parts).group(span_group);
    let cost = 8.0 * LOAD * f64::from(span) + 4.0 * f64::from(parts);
    pass.dispatch_groups(kernel.cost(cost), [slots.div_ceil(span_group * span), 1]);
}
