//! The goal that an environment declares, which hindsight and a click on the stage can replace.

use serde::Deserialize;

use super::Environment;
use super::check::require;
use crate::{Result, limits};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    /// The state values that hold it. `reset` sets them, and `step` keeps them.
    pub desired: Vec<String>,
    /// For each of those, the state value or signal that should come to match it.
    pub achieved: Vec<String>,
}

impl Environment {
    pub(super) fn check_goal(&self) -> Result<()> {
        let Some(Goal { desired, achieved }) = &self.goal else { return Ok(()) };
        require(self.agents.is_none(), &["goal"], "needs an environment with one agent")?;
        let is_state = |name: &String| self.state.contains_key(name);
        let is_sound =
            (1..=limits::GOAL_VALUES).contains(&desired.len()) && desired.iter().all(is_state);
        let demand = format!("must name 1 to {} state values", limits::GOAL_VALUES);
        require(is_sound, &["goal", "desired"], demand)?;
        let is_other =
            |name| (is_state(name) || self.signals.contains_key(name)) && !desired.contains(name);
        let is_sound = achieved.len() == desired.len() && achieved.iter().all(is_other);
        let demand = "must name another state value or a signal for each of `goal.desired`";
        require(is_sound, &["goal", "achieved"], demand)
    }

    /// The goal that a point of the picture stands for, if goals are points there. It is kept within its range.
    pub fn goal_at(&self, point: [f32; 2]) -> Option<[f32; 2]> {
        let names = &self.goal.as_ref().filter(|_| !self.has_plain_view())?.desired;
        let within = |axis: usize| {
            let [low, high] = self.state[&names[axis]].bounds;
            point[axis].clamp(low, high)
        };
        (names.len() == 2).then(|| [0, 1].map(within))
    }
}
