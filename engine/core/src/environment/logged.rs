//! An environment that only names the columns of a log.

use super::{Environment, Inspection, Work, check};
use crate::{Error, Result};

impl Environment {
    /// A column's name may be a word of WGSL, so shaders know each by its number. With none of a user's text in
    /// them, they need no inspection.
    pub(super) fn complete_logged(&mut self) -> Result<()> {
        if !self.logged {
            return Ok(());
        }
        let has_more = self.agents.is_some()
            || self.finite.is_some()
            || self.grid.is_some()
            || self.action_mask
            || !(self.params.is_empty() && self.tables.is_empty() && self.advice.is_empty())
            || !(self.uses.is_empty() && self.source.wgsl.is_empty())
            || self.observation.keys().any(|name| !self.state.contains_key(name));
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

    /// Refuses whatever would play an episode, if there is only a log.
    pub fn check_can_play(&self) -> Result<()> {
        match self.logged {
            true => Err(Error::new("with a log alone, there is no environment to play in")
                .with_help(
                    "estimate the policy's value from the log, or name an `env` beside `[data]`",
                )),
            false => Ok(()),
        }
    }
}
