//! What a host can ask about a log, and the making of one from the steps that it was shown.

use serde::{Deserialize, Serialize};

use super::Step;
use crate::dataset::{Dataset, Ending, Estimate, Span, Summary};
use crate::{Error, Plan, Result};

/// How an estimate is made.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fit {
    /// The hash of a log that is held, in the place of the experiment's own.
    pub log: Option<String>,
    /// Steps of the optimiser. Without a number, they follow from the discount.
    pub steps: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Estimating {
    /// Ask again, for the fit to go on.
    Fitting {
        done: u32,
        total: u32,
    },
    Done(Estimate),
}

/// The first steps of one episode of the log, with what the policy and the reward make of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoggedEpisode {
    pub summary: Summary,
    pub span: Span,
    pub is_held_out: bool,
    pub steps: Vec<LoggedStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LoggedStep {
    /// It is in the order of `Plan::observation_names`.
    pub observation: Vec<f32>,
    /// Both are a choice's number, or the controls in their own units.
    pub action: Vec<f32>,
    pub policy_action: Vec<f32>,
    /// It is under the present terms and weights.
    pub reward: f32,
}

impl Dataset {
    /// Adds an episode to a log that was made by `of_plan`. It began at the state `start`.
    pub fn push(&mut self, plan: &Plan, start: &[f32], steps: &[Step]) -> Result<()> {
        let Some(last) = steps.last() else { return Ok(()) };
        if let Some(fault) = &last.fault {
            return Err(Error::new(format!("the log cannot be recorded: {fault}")));
        }
        self.check_room(steps.len() * self.width())?;
        let mut state = start;
        for step in steps {
            let mut action = step.action.clone();
            for (value, control) in action.iter_mut().zip(plan.environment.controls.values()) {
                *value = value.clamp(control.range[0], control.range[1]);
            }
            // Nothing follows a termination, so what would be seen after it need not be a number.
            let is_sound = step.next_observation.iter().all(|value| value.is_finite());
            let next = if is_sound { &step.next_observation } else { &step.observation };
            let row =
                [&step.observation, next, &action, &[step.reward][..], state, &step.next_state];
            self.values.extend(row.into_iter().flatten().map(|value| value + 0.0));
            state = &step.next_state;
        }
        let ending = match (last.terminated, last.truncated) {
            (true, _) => Ending::Terminated,
            (false, true) => Ending::Truncated,
            (false, false) => Ending::Unfinished,
        };
        self.episodes.push(Span { first: self.steps(), steps: steps.len() as u32, ending });
        Ok(())
    }
}
