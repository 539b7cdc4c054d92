//! The replay buffer. `replay/buffer.wgsl` says how it is filled and read.

use super::{Run, Shape};
use crate::environment::{action_blocks, term_blocks};
use crate::runtime::{Array, Layout, Type};

pub(super) fn array(shape: &Shape) -> Array {
    let (plan, inputs) = (&shape.plan, Type::blocks(shape.networks.input_blocks()));
    let action = Type::blocks(action_blocks(plan));
    let transition = Layout::new("Transition")
        .saved("observation", inputs, "replay.observation", &[plan.observations()])
        .saved("next_observation", inputs, "replay.next_observation", &[plan.observations()])
        // It is in the policy's units.
        .saved("action", action, "replay.action", &[plan.environment.action_width()])
        .saved("terms", Type::blocks(term_blocks(plan)), "replay.terms", &[shape.terms()])
        // It is 0 after a termination, and else 1.
        .saved("goes_on", Type::F32, "replay.goes_on", &[]);
    let count = u64::from(shape.replay_rollouts()) * plan.experiment.steps_per_update();
    let array = Array::of("replay", count, transition).state();
    array.if_too_large("the replay buffer", "lower `seeds` or `learner.replay_size`")
}

/// The transitions that it holds.
pub(crate) fn stored(shape: &Shape, run: &Run) -> u32 {
    run.replayed.min(shape.replay_rollouts()) * shape.samples()
}
