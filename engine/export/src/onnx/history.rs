//! The part of a policy's `state` that is its history: a flag that the episode has begun, and then the earlier
//! steps. It takes the first columns, and any hidden state follows.

use rollick_core::Plan;

use super::proto::{BOOL, Graph};

pub(super) struct History {
    has_begun: String,
    /// The earlier steps, as the network is given them.
    pub(super) steps: String,
}

impl History {
    /// The columns that it takes of the state.
    pub(super) fn width(plan: &Plan) -> usize {
        if plan.history_width() == 0 { 0 } else { 1 + plan.history_width() }
    }

    pub(super) fn read(graph: &mut Graph, plan: &Plan, state: &str, observation: &str) -> Self {
        let has_begun = graph.columns(state, 0..1);
        let kept = graph.columns(state, 1..Self::width(plan));

        // Until the episode has begun the flag is 0, so this sum is the idle action in each row of the batch.
        let idle = plan.idle_action();
        let idle = graph.constant("action.idle", &[idle.len()], idle);
        let idle = graph.apply("Add", &[&has_begun, &idle]);
        let first = graph.side_by_side(&[observation, &idle]);
        let first = graph
            .columns(&first, (0..plan.earlier_step_width()).cycle().take(plan.history_width()));

        let condition = graph.apply_with("Cast", &[&has_begun], &[("to", BOOL.into())]);
        Self { steps: graph.apply("Where", &[&condition, &kept, &first]), has_begun }
    }

    /// Its columns of the next state. `action` is a flag for each choice, or the controls.
    pub(super) fn next(
        &self,
        graph: &mut Graph,
        plan: &Plan,
        observation: &str,
        action: &str,
    ) -> String {
        let one = graph.constant("state.begun", &[], vec![1.0]);
        let has_begun = graph.apply("Max", &[&self.has_begun, &one]);
        let all = graph.side_by_side(&[&has_begun, observation, action, &self.steps]);
        graph.columns(&all, 0..Self::width(plan))
    }
}
