//! The kernels and records by which lanes play an environment that the host steps.

use super::{Pass, Shape, sequences};
use crate::environment::action_blocks;
use crate::runtime::{Array, Kernel, Layout, Type};

/// What the host tells a lane.
pub(crate) fn reports(shape: &Shape) -> Layout {
    let state = Type::of_floats("State", shape.plan.environment.state.len());
    Layout::new("Report")
        .field("has_stepped", Type::U32)
        .field("terminated", Type::U32)
        .field("truncated", Type::U32)
        .field("has_begun", Type::U32)
        // Each kernel says what these two count.
        .field("number", Type::U32)
        .field("next_number", Type::U32)
        .field("reward", Type::F32)
        // The step led to the first of these, and an episode that has begun starts from the second.
        .field("state", state)
        .field("start", state)
}

/// What a lane tells the host to do, with all that it must keep until that is done.
pub(crate) fn orders(shape: &Shape) -> Layout {
    let action = Type::blocks(action_blocks(&shape.plan));
    Layout::new("Order")
        // It is in the environment's units and bounds, and `chosen` is as the policy gave it.
        .field("action", action)
        .field("chosen", action)
        .field("raw_observation", Type::blocks(shape.networks.input_blocks()))
        .field("observation", Type::blocks(shape.networks.feature_blocks()))
        .field("log_prob", Type::F32)
}

pub(super) fn declarations(shape: &Shape) -> String {
    Array::new("reports", reports(shape)).wgsl() + &Array::new("orders", orders(shape)).wgsl()
}

/// One turn of a rollout, counted from 0. The last takes in the final steps, and chooses no action.
pub(crate) fn collect(pass: &mut Pass, turn: u32, is_last: bool) {
    if turn == 0 {
        sequences::keep_first_states(pass);
    }
    let kernel = Kernel::new("experience/external/collect")
        .arg("turn", turn)
        .arg("is_first", turn == 0)
        .arg("is_last", is_last);
    pass.dispatch(kernel.cost(2.0 * pass.shape.step_cost()), pass.shape.lanes());
}

/// One turn of an evaluation on so many lanes.
pub(crate) fn evaluate(pass: &mut Pass, lanes: u32) {
    let kernel = Kernel::new("experience/external/evaluate").arg("lanes", lanes);
    pass.dispatch(kernel.cost(2.0 * pass.shape.step_cost()), lanes);
}
