//! One lane: an episode under way.

use rollick_core::Plan;
use rollick_core::metrics::Stop;

use super::{describe_fault, term_blocks};
use crate::runtime::wgsl::{blocks, constants};
use crate::runtime::{Layout, Type};

/// A lane of zeros is unstarted.
const UNSTARTED: u32 = 0;
const PLAYING: u32 = 1;
pub(crate) const ENDED: u32 = 2;
const FAULTED: u32 = 3;

pub(super) fn phases() -> String {
    constants!(UNSTARTED, PLAYING, ENDED, FAULTED)
}

/// WGSL has no empty arrays.
pub(crate) fn memory_slots(plan: &Plan) -> usize {
    plan.memory_slots().max(1)
}

/// Adds the environment's own structs as the fields `state` and `params`.
pub(crate) fn with_state_and_params(layout: Layout, plan: &Plan) -> Layout {
    layout
        .field("state", Type::of_floats("State", plan.environment.state.len()))
        .field("params", Type::of_floats("Params", plan.environment.params.len().max(1)))
}

pub(crate) fn layout(plan: &Plan) -> Layout {
    let (environment, terms) = (&plan.environment, [plan.program.terms().len()]);
    let header = Layout::new("Lane")
        // All of the episode's randomness comes from this.
        .saved("key", Type::U32.times(4), "lane.key", &[4])
        .saved("phase", Type::U32, "lane.phase", &[])
        .saved("t", Type::U32, "lane.t", &[])
        .field("fault", Type::U32)
        // This is a time limit of this episode alone, or 0.
        .saved("cut", Type::U32, "lane.cut", &[])
        // Terms are summed unweighted. An error is what rounding has added to a sum.
        .saved("terms", Type::blocks(term_blocks(plan)), "lane.terms", &terms)
        .saved("term_errors", Type::blocks(term_blocks(plan)), "lane.error.terms", &terms)
        .saved("score_error", Type::F32, "lane.error.score", &[])
        .field("return_error", Type::F32)
        // This is the discounted sum of the terms' weighted sizes, beside which a return's rounding is small.
        .field("return_size", Type::F32)
        .saved("score", Type::F32, "lane.score", &[])
        .saved("discounted_return", Type::F32, "lane.discounted_return", &[]);
    let memory = Type::F32.array(memory_slots(plan));
    let mut lane = with_state_and_params(header, plan);
    lane = lane.saved("memory", memory, "lane.memory", &[plan.memory_slots()]);
    if let width @ 1.. = plan.history_width() {
        lane = lane.saved("history", Type::F32.array(width), "lane.history", &[width]);
    }
    if let units @ 1.. = plan.experiment.learner.memory_units() {
        lane =
            lane.saved("hidden_state", Type::blocks(blocks(units)), "lane.hidden_state", &[units]);
    }
    if plan.experiment.counts_visits() {
        // In the place of each novelty term, this has the cell that the lane is in.
        lane = lane.field("cells", Type::blocks(term_blocks(plan)));
    }
    if plan.experiment.learner.hindsight_copies() > 0 {
        // A lane that plays an episode again reads its next action at this step of the replay buffer, and stops at the
        // step that gave its goal. It sums its rewards, and the squares of its discounted return, over a rollout.
        lane = lane.saved("ring_step", Type::U32, "lane.ring_step", &[]);
        lane =
            lane.saved("last_t", Type::U32, "lane.last_t", &[]).field("paid", Type::F32.times(2));
    }
    if environment.action_mask {
        lane = lane.field("allowed", Type::U32);
    }
    if environment.agents.is_some() {
        // A lane plays a game from one seat. `rival` is the number of the player who sits in the other teams' seats.
        lane = lane.saved("seat", Type::U32, "lane.seat", &[]).saved(
            "rival",
            Type::U32,
            "lane.rival",
            &[],
        );
        lane = lane.saved("moves", Type::U32, "lane.moves", &[]);
    }
    for (at, name) in environment.state.keys().enumerate() {
        lane = lane.saving("state", at, &format!("lane.state.{name}"), &[]);
    }
    for (at, name) in environment.params.keys().enumerate() {
        lane = lane.saving("params", at, &format!("lane.params.{name}"), &[]);
    }
    lane
}

/// What went wrong in a record with the fields `fault`, `t` and `state`, if anything did.
pub(crate) fn bad_step(plan: &Plan, layout: &Layout, record: &[u32]) -> Option<Stop> {
    let fault = Some(layout.whole(record, "fault")).filter(|fault| *fault != 0)?;
    let (t, state) = (layout.whole(record, "t"), layout.floats(record, "state"));
    let (culprit, cause) = describe_fault(plan, fault, state);
    let names = plan.environment.state.keys().cloned();
    Some(Stop::BadStep { culprit, cause, t, state: names.zip(state.iter().copied()).collect() })
}
