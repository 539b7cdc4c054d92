//! The replay buffer. `replay/buffer.wgsl` says how it is filled and read.

use rollick_core::Plan;

use super::{Run, Shape};
use crate::environment::{action_blocks, term_blocks};
use crate::runtime::wgsl::emit;
use crate::runtime::{Array, Layout, Type};

pub(super) fn array(shape: &Shape) -> Array {
    let (plan, inputs) = (&shape.plan, Type::blocks(shape.networks.input_blocks()));
    let action = Type::blocks(action_blocks(plan));
    let mut transition = Layout::new("Transition")
        .saved("observation", inputs, "replay.observation", &[plan.observations()])
        .saved("next_observation", inputs, "replay.next_observation", &[plan.observations()])
        // It is in the policy's units.
        .saved("action", action, "replay.action", &[plan.environment.action_width()])
        .saved("terms", Type::blocks(term_blocks(plan)), "replay.terms", &[shape.terms()])
        // It is 0 after a termination, and else 1.
        .saved("goes_on", Type::F32, "replay.goes_on", &[]);
    if keeps_unhidden(plan) {
        let width = [plan.environment.observation.len()];
        transition = transition.saved("unhidden", inputs, "replay.unhidden", &width);
    }
    if plan.experiment.learner.hindsight_copies() > 0 {
        // These are the episode's key, its steps so far, and the goal that this one achieved.
        transition = transition
            .saved("t", Type::U32, "replay.t", &[])
            .saved("key", Type::U32.times(4), "replay.key", &[4])
            .saved("achieved", Type::VEC4F, "replay.achieved", &[4]);
    }
    let count = u64::from(shape.replay_rollouts()) * u64::from(shape.stored_samples());
    let array = Array::of("replay", count, transition).state();
    array.if_too_large("the replay buffer", "lower `seeds` or `learner.replay_size`")
}

/// A learned reward is recomputed from the environment's whole observation, of which the policy may see less.
fn keeps_unhidden(plan: &Plan) -> bool {
    plan.experiment.learns_reward() && !plan.experiment.env.hide.is_empty()
}

/// Defines `keep_unhidden`, and `unhidden`, which gives the whole observation that a stored step led to.
pub(super) fn unhidden(plan: &Plan) -> String {
    let (imports, keep, field) = match keeps_unhidden(plan) {
        true => (
            "#import generated/reward_inputs\n",
            "replay[at].unhidden = observed(lane.state, lane.params);",
            "unhidden",
        ),
        false => ("", "", "next_observation"),
    };
    let mut code = String::from(imports);
    emit!(code, "fn keep_unhidden(at: u32, lane: Lane) {{\n    {keep}\n}}");
    emit!(code, "fn unhidden(at: u32) -> Inputs {{\n    return replay[at].{field};\n}}");
    code
}

/// The transitions that it holds.
pub(crate) fn stored(shape: &Shape, run: &Run) -> u32 {
    run.replayed.min(shape.replay_rollouts()) * shape.stored_samples()
}
