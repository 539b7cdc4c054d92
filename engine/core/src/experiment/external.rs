//! Experiments on an environment that a host steps.

use super::Param;
use crate::{Error, Plan, Result};

impl Plan {
    /// Refuses the settings that would have the engine end the host's episodes, or play some of its own.
    pub(super) fn check_external(&self) -> Result<()> {
        const WRAP: &str = "do that in a Gymnasium wrapper";
        const DO_WITHOUT: &str = "remove it, or write the environment in WGSL";
        let experiment = &self.experiment;
        let wanted: [(bool, &[&str], &str); 6] = [
            (!experiment.end.terminate.trim().is_empty(), &["end", "terminate"], WRAP),
            (!experiment.end.truncate.trim().is_empty(), &["end", "truncate"], WRAP),
            (experiment.env.action_delay != Param::Fixed(0), &["env", "action_delay"], WRAP),
            (!experiment.baseline.is_empty(), &["baseline"], DO_WITHOUT),
            (experiment.learns_reward(), &["preferences"], DO_WITHOUT),
            (experiment.records_log(), &["data", "player"], "give a log of your own"),
        ];
        let found = wanted.into_iter().find(|(is_wanted, ..)| *is_wanted);
        let Some((_, key, help)) = found.filter(|_| self.environment.external.is_some()) else {
            return Ok(());
        };
        let (setting, name) = (key.join("."), &self.environment.name);
        let message = format!("`{setting}` cannot be used with {name}, since Python steps that");
        Err(Error::new(message).with_help(help).at(key))
    }
}
