//! Episodes to clone a policy from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::spaces::Spaces;
use crate::environment::Allowed;
use crate::number::grouped;
use crate::{Error, Experiment, Plan, Result, limits};

/// There is always one episode or more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Demonstrations {
    pub(super) spaces: Spaces,
    pub episodes: Vec<Demonstration>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Demonstration {
    pub by: Demonstrator,
    pub steps: u32,
    pub score: f32,
    /// The observations and the actions each hold the numbers of one step after another.
    pub observations: Vec<f32>,
    pub actions: Vec<f32>,
    /// There is one for each step, or none if the environment had no action mask.
    pub allowed: Vec<Allowed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Demonstrator {
    Person,
    Policy,
    Baseline,
}

impl Demonstrations {
    /// Returns each step's observation and action.
    pub fn steps(&self) -> impl Iterator<Item = (&[f32], &[f32])> {
        let (observations, actions) = (self.spaces.observations.len(), self.spaces.action_width());
        (self.episodes.iter()).flat_map(move |one| {
            one.observations.chunks(observations).zip(one.actions.chunks(actions))
        })
    }

    /// Returns the choices that each step had.
    pub fn allowed(&self) -> impl Iterator<Item = Allowed> {
        self.episodes.iter().flat_map(|one| {
            (0..one.steps as usize)
                .map(|step| one.allowed.get(step).copied().unwrap_or(Allowed::ALL))
        })
    }

    pub(super) fn check(&self, plan: &Plan) -> Result<()> {
        self.spaces.check("these demonstrations were made", &Spaces::of(plan))?;
        let numbers = self.episodes.iter().map(|one| one.observations.len() + one.actions.len());
        if numbers.sum::<usize>() > limits::DEMONSTRATED_NUMBERS {
            let most = grouped(limits::DEMONSTRATED_NUMBERS as u64);
            return Err(Error::new(format!(
                "demonstrations can hold at most {most} observations and actions"
            ))
            .with_help("keep fewer episodes"));
        }
        let is_whole = |one: &Demonstration| {
            let widths = [self.spaces.observations.len(), self.spaces.action_width()];
            one.steps > 0
                && [0, one.steps as usize].contains(&one.allowed.len())
                && [one.observations.len(), one.actions.len()]
                    == widths.map(|width| width * one.steps as usize)
        };
        let is_sound = |((observation, action), allowed): ((&[f32], &[f32]), Allowed)| {
            observation.iter().all(|number| number.is_finite())
                && plan.environment.check_action(action).is_ok()
                && (!plan.environment.is_discrete() || allowed.contains(action[0] as usize))
        };
        match !self.episodes.is_empty()
            && self.episodes.iter().all(is_whole)
            && self.steps().zip(self.allowed()).all(is_sound)
        {
            true => Ok(()),
            false => {
                Err(Error::new("a demonstration is empty, or has a step that cannot be taken"))
            }
        }
    }
}

impl Experiment {
    /// Returns a checked copy with more episodes, which were played under its settings.
    pub fn with_demonstrations(&self, episodes: Vec<Demonstration>) -> Result<Self> {
        let plan = Plan::new(self.clone())?;
        let fresh = || Demonstrations { spaces: Spaces::of(&plan), episodes: Vec::new() };
        let mut all = self.teaching.demonstrations.as_deref().cloned().unwrap_or_else(fresh);
        all.episodes.extend(episodes);
        all.check(&plan)?;
        let mut shown = self.clone();
        shown.teaching.demonstrations = Some(all.into());
        Ok(shown)
    }

    /// Returns a copy without one episode. Once none is left, it no longer starts from them.
    pub fn without_demonstration(&self, index: usize) -> Self {
        let mut rest = self.clone();
        if let Some(all) =
            rest.teaching.demonstrations.as_mut().filter(|all| index < all.episodes.len())
        {
            Arc::make_mut(all).episodes.remove(index);
        }
        rest.teaching.demonstrations.take_if(|all| all.episodes.is_empty());
        if rest.lacks_start() {
            rest.start = Default::default();
        }
        rest
    }
}
