//! Trains the memory through time. A minibatch then holds each of its lanes' steps in order. The hidden state is
//! found again from the present weights, the networks take each sample by itself as ever, and their derivatives by
//! the state go back along the sequences.

use rollick_core::experiment::Experience;

use super::{Pass, Shape};
use crate::nn::{Minibatch, optimiser};
use crate::runtime::{Array, Kernel, LOAD, Layout, Type, chunks};

/// One invocation goes back through at most this many samples in a dispatch, or else through one horizon.
const MAX_SPAN: u32 = 2048;

/// The hidden state that each lane had when the rollout began.
pub(super) fn array(shape: &Shape) -> Option<Array> {
    let state = || {
        Layout::flat("FIRST_STATE").field("blocks", Type::blocks(shape.networks.memory_blocks()))
    };
    shape.has_memory().then(|| Array::of("first_states", shape.lanes(), state()))
}

/// It comes before a rollout. Whole episodes all start from zeros.
pub(super) fn keep_first_states(pass: &mut Pass) {
    if pass.shape.has_memory() && pass.shape.experience() == Experience::Rollout {
        let cost = LOAD * f64::from(pass.shape.networks.memory_blocks());
        pass.dispatch(
            Kernel::new("experience/memory/keep_first_states").cost(cost),
            pass.shape.lanes(),
        );
    }
}

/// Gives every sample the hidden state that a network's own memory would have had.
pub(crate) fn recall_all(pass: &mut Pass, network: u32) {
    if pass.shape.has_memory() {
        let all = Minibatch::new(network..network + 1, pass.shape.samples(), 0, 1);
        recall(pass, &all, "experience/memory/by_lane");
    }
}

/// Takes one step of Adam down `loss`, as `optimiser::descend` does without memory.
pub(super) fn descend(pass: &mut Pass, loss: Kernel, minibatch: &Minibatch) {
    recall(pass, minibatch, "experience/memory/by_place");
    optimiser::differentiate(pass, loss, minibatch);
    go_back(pass, minibatch);
    optimiser::step(pass, minibatch);
}

/// A kernel in which an invocation takes four units through `span` samples.
fn scan(shape: &Shape, file: &'static str, span: u32) -> Kernel {
    let cost = 4.0 * LOAD + 64.0 * f64::from(shape.networks.input_blocks());
    Kernel::new(file).arg("span", span).cost(cost * f64::from(span))
}

fn recall(pass: &mut Pass, minibatch: &Minibatch, order: &'static str) {
    let (shape, count) = (pass.shape.clone(), minibatch.places.len() as u32);
    let kernel = scan(&shape, "experience/memory/recall", shape.horizon()).import(order);
    let invocations = count.div_ceil(shape.horizon()) * shape.networks.memory_blocks();
    pass.dispatch(minibatch.chunk(kernel, (minibatch.places.start, count)), invocations);
}

fn go_back(pass: &mut Pass, minibatch: &Minibatch) {
    let (shape, splits) = (pass.shape.clone(), pass.shape.networks.splits());
    let share = (minibatch.places.len() as u32).div_ceil(splits);
    let span = share.min(MAX_SPAN).next_multiple_of(shape.horizon());
    let kernel = scan(&shape, "experience/memory/through_time", span);
    for chunk in chunks(minibatch.places.clone(), splits * span) {
        pass.dispatch(
            minibatch.chunk(kernel.clone(), chunk),
            splits * shape.networks.memory_blocks(),
        );
    }
}
