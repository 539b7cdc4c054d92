//! A run file as the source of another experiment's `[start]`.

use super::SweepFile;
use crate::experiment::Beginning;
use crate::experiment::teaching::Policy;
use crate::{Error, Experiment, Plan, Result};

impl Experiment {
    /// Returns a checked copy that holds what `[start]` asks for in any variant, from this file.
    pub fn starting_from(&self, file: &SweepFile) -> Result<Self> {
        let (mut started, variants) = (self.clone(), self.variants()?);
        let wants = |from| variants.iter().chain([self]).any(|one| one.start.from == from);
        if wants(Beginning::Demonstrations) {
            let found = file.experiment.teaching.demonstrations.clone().ok_or_else(|| {
                Error::new("this run file holds no demonstrations").with_help(
                    "record some on the page, or let its policy give them with `rollick record`",
                )
            })?;
            started.teaching.demonstrations = Some(found);
        }
        if wants(Beginning::Policy) {
            let (part, run) = file.part_of(self.start.run)?;
            let policy = Policy::of(&part.plan()?, &part.weights, run)?;
            started.teaching.policy = Some(policy.into());
        }
        Plan::new(started.clone())?.check_teaching()?;
        Ok(started)
    }
}
