//! An environment with no WGSL. It only names the columns of a log, or the spaces of one that a host steps.

use serde::Deserialize;

use super::{Environment, Inspection, Work, check};
use crate::{Error, Result};

/// What a host must know to turn its own observations and actions into the policy's.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct External {
    /// The host's number for the first choice.
    #[serde(default)]
    pub first_choice: i64,
    /// If the host's observation is a number, the lowest. The policy then gets a flag for each.
    pub first_state: Option<i64>,
}

impl Environment {
    /// Whether the engine can play episodes of it with no help.
    pub fn can_play(&self) -> bool {
        !self.logged && self.external.is_none()
    }

    /// Refuses whatever would play an episode on the GPU, if that cannot be done.
    pub fn check_can_play(&self) -> Result<()> {
        self.check_has_episodes()?;
        self.check_needs_no_host()
    }

    /// Refuses one that only a host can step, where no host has offered to.
    pub fn check_needs_no_host(&self) -> Result<()> {
        if self.external.is_none() {
            return Ok(());
        }
        Err(Error::new(format!(
            "{} is a Gymnasium environment, which only Python can step",
            self.name
        ))
        .with_help("in Python, give it as `env` to `rollick.train` or to a run's `evaluate`"))
    }

    /// Refuses whatever needs a score, if there is only a log.
    pub fn check_has_episodes(&self) -> Result<()> {
        match self.logged {
            true => Err(Error::new("with a log alone, there is no environment to play in")
                .with_help(
                    "estimate the policy's value from the log, or name an `env` beside `[data]`",
                )),
            false => Ok(()),
        }
    }

    /// A name may be a word of WGSL, so shaders know each by its number. With none of a user's text in
    /// them, they need no inspection.
    pub(super) fn complete_codeless(&mut self) -> Result<()> {
        if self.can_play() {
            return Ok(());
        }
        let has_more = self.agents.is_some()
            || self.finite.is_some()
            || self.grid.is_some()
            || self.goal.is_some()
            || self.action_mask
            || !(self.params.is_empty() && self.tables.is_empty() && self.advice.is_empty())
            || !(self.uses.is_empty() && self.source.wgsl.is_empty())
            || self.observation.keys().any(|name| !self.state.contains_key(name));
        if self.external.is_some() {
            let is_plain = !self.logged && self.signals.len() == 1 && !has_more;
            let demand = "is only for observations, actions and one signal, which is the reward";
            check::require(is_plain, &["external"], demand)?;
        }
        check::require(!has_more, &["logged"], "is only for the columns of a log")?;
        for (number, quantity) in
            self.state.values_mut().chain(self.signals.values_mut()).enumerate()
        {
            (quantity.access, quantity.count) = (format!("column{number}"), None);
        }
        for (name, quantity) in &mut self.observation {
            (quantity.access, quantity.count) = (self.state[name].access.clone(), None);
        }
        let work = Work { step: 0.0, turns: 0.0, draw: 0.0 };
        self.inspected.get_or_init(|| Inspection { work, unportable: None });
        Ok(())
    }
}
