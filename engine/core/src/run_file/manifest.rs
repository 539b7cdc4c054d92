//! What made a run file, and how far each of its runs has come.

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{MANIFEST, damaged};
use crate::advice::Watch;
use crate::experiment::Rename;
use crate::metrics::{Evaluation, Outcome, Prices, Stop};
use crate::standings::Strength;
use crate::{Adapter, Error, Experiment, Result, limits};

/// Every type that is named here is part of the format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    /// Rollick's.
    pub version: String,
    pub environment_version: u32,
    pub updates: u32,
    /// How many of the experiment's edits.
    pub edits_made: usize,
    /// Spent on updates.
    pub seconds: f64,
    pub adapter: Adapter,
    pub runs: Vec<SavedRun>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedRun {
    pub seed: u32,
    /// Fewer than the file's if it stopped, or has yet to catch up.
    pub updates: u32,
    pub weights_sha256: String,
    pub account: Account,
}

impl SavedRun {
    pub fn outcome(self, experiment: &Experiment) -> Outcome {
        let Self { seed, updates, weights_sha256, account } = self;
        Outcome {
            seed,
            updates,
            steps: account.steps(updates, experiment),
            alerts: account.watch.alerts().to_vec(),
            evaluation: account.evaluation.map(|evaluation| (evaluation, account.prices)),
            stop: account.stop,
            strength: account.strength,
            weights_sha256,
        }
    }
}

/// What has been found out about one run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Account {
    pub stop: Option<Stop>,
    /// The latest that ended.
    pub evaluation: Option<Evaluation>,
    /// Those of that evaluation's time.
    pub prices: Prices,
    pub watch: Watch,
    /// Its steps, where its updates alone do not tell: under a learner whose lanes play one episode each.
    pub played: Option<u64>,
    #[serde(default, skip_serializing_if = "Strength::is_empty")]
    pub strength: Strength,
}

impl Account {
    pub fn rename(&mut self, rename: &Rename) {
        rename.keys(&mut self.prices);
        self.watch.rename(rename);
        if let Some(Stop::BadStep { culprit, .. }) = &mut self.stop
            && culprit.starts_with("reward term")
        {
            *culprit = rename.text(culprit);
        }
    }

    /// That the run has played, in its `updates`.
    pub fn steps(&self, updates: u32, experiment: &Experiment) -> u64 {
        self.played.unwrap_or(u64::from(updates) * experiment.steps_per_update())
    }
}

impl Manifest {
    pub const FORMAT: u32 = 1;

    pub(super) fn to_toml(&self) -> String {
        let table = Table::try_from(self).expect("a manifest has a TOML spelling");
        table.to_string()
    }

    pub(super) fn read(text: &str) -> Result<Self> {
        let table = text.parse::<Table>().map_err(|error| damaged(MANIFEST, error.message()))?;
        if table.get("format").and_then(Value::as_integer) > Some(Self::FORMAT.into()) {
            return Err(newer());
        }
        table.try_into().map_err(|error| damaged(MANIFEST, error.message()))
    }

    pub(super) fn check(&self, experiment: &Experiment) -> Result<()> {
        if self.environment_version > experiment.environment().version {
            return Err(newer());
        }
        let fits = self.runs.len() == experiment.seeds as usize
            && self.edits_made <= experiment.edit.len()
            && u64::from(self.updates) <= limits::UPDATES
            && self.runs.iter().all(|run| run.updates <= self.updates);
        if fits { Ok(()) } else { Err(damaged(MANIFEST, "it does not fit the experiment")) }
    }
}

pub(super) fn newer() -> Error {
    Error::new("this run file was made by a newer version of Rollick")
        .with_help(format!("this is version {}", env!("CARGO_PKG_VERSION")))
}
