//! A `.rollick` file: an experiment with all that it has learned and measured, from which training
//! goes on to the bit. `docs/formats.md` specifies it.

mod archive;
mod manifest;
mod metrics;
mod shard;
mod sweep;
mod tensors;

use self::archive::{Archive, pack};
pub use self::archive::{looks_like_one, zip};
pub use self::manifest::{Account, Manifest, SavedRun};
pub use self::metrics::{metrics_csv, variants_csv};
pub use self::shard::Shard;
pub use self::sweep::SweepFile;
pub use self::tensors::{Tensor, Tensors, Words};
use crate::experiment::{Edit, Effect, Override};
use crate::log::{Entry, Phase};
use crate::metrics::{RunResult, Stop};
use crate::teaching::Teaching;
use crate::{Error, Experiment, Plan, Result};

const MANIFEST: &str = "manifest.toml";
const EXPERIMENT: &str = "experiment.toml";
const METRICS: &str = "metrics.csv";
const WEIGHTS: &str = "weights.safetensors";
const STATE: &str = "state.safetensors";

#[derive(Clone, Debug)]
pub struct RunFile {
    pub manifest: Manifest,
    /// The starting values and every edit, made or still to come.
    pub experiment: Experiment,
    pub metrics: Vec<Entry>,
    pub weights: Tensors,
    /// All else that training changes.
    pub state: Tensors,
}

impl RunFile {
    pub fn to_bytes(&self) -> Vec<u8> {
        self.pack(&self.experiment.teaching, 1)
    }

    /// Writes it with this teaching, as one of `count` parts of a sweep.
    fn pack(&self, teaching: &Teaching, count: usize) -> Vec<u8> {
        let parts = [
            (MANIFEST, self.manifest.to_toml().into()),
            (EXPERIMENT, self.experiment.to_toml().into()),
            (METRICS, metrics_csv(&self.metrics, self.experiment.seed)),
            (WEIGHTS, self.weights.to_bytes()),
            (STATE, self.state.to_bytes()),
        ];
        pack(&parts.into_iter().chain(teaching.to_parts()).collect::<Vec<_>>(), count)
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        Self::unpack(Archive::open(bytes)?)
    }

    fn unpack(mut archive: Archive) -> Result<Self> {
        let manifest = Manifest::read(&archive.text(MANIFEST)?)?;
        let experiment = archive.experiment()?;
        manifest.check(&experiment)?;
        let seeds = experiment.seed..experiment.seed + experiment.seeds;
        let metrics = metrics::read(&archive.part(METRICS)?, seeds)
            .map_err(|cause| damaged(METRICS, cause))?;
        let mut tensors =
            |name| Tensors::read(&archive.part(name)?).map_err(|cause| damaged(name, cause));
        Ok(Self {
            weights: tensors(WEIGHTS)?,
            state: tensors(STATE)?,
            manifest,
            experiment,
            metrics,
        })
    }

    /// That each run has taken, unless it stopped earlier.
    pub fn steps(&self) -> u64 {
        u64::from(self.manifest.updates) * self.experiment.steps_per_update()
    }

    /// Whether training it on would change nothing.
    pub fn is_finished(&self) -> bool {
        u64::from(self.manifest.updates) >= self.experiment.updates()
            || self.manifest.runs.iter().all(|run| run.account.stop.is_some())
    }

    /// Its runs are numbered from `first`.
    pub fn results(&self, first: u32) -> Vec<RunResult> {
        let is_finished = self.is_finished();
        let result = |(run, saved): (u32, &SavedRun)| RunResult {
            run,
            outcome: saved.clone().outcome(&self.experiment),
            curve: Vec::new(),
            is_finished,
        };
        let mut results: Vec<_> = (first..).zip(&self.manifest.runs).map(result).collect();
        for entry in self.metrics.iter().filter(|entry| entry.phase == Phase::Evaluation) {
            for row in &entry.rows {
                results[row.run as usize]
                    .curve
                    .extend(row.episodes.as_ref().map(|means| (entry.at.steps, means.score)));
            }
        }
        results
    }

    /// With the settings that held when it was saved.
    pub fn plan(&self) -> Result<Plan> {
        let edit = self.experiment.edit[..self.manifest.edits_made].to_vec();
        Plan::new(Experiment { edit, ..self.experiment.clone() }.folded()?)
    }

    /// Changes settings from here on. One that alters training is recorded as an edit.
    pub fn change(&mut self, overrides: &[Override]) -> Result<()> {
        let now = self.plan()?;
        let wanted = Experiment::parse(EXPERIMENT, &now.experiment.to_toml(), overrides)?;
        let wanted = Plan::new(Experiment { teaching: now.experiment.teaching.clone(), ..wanted })?;
        let (effect, set) = now.change_to(&wanted);
        if effect == Effect::Restart || !wanted.experiment.sweep.is_empty() {
            return Err(Error::new(
                "that change needs a fresh start, so a run file cannot take it",
            )
            .with_help("to start over with it, add `--repeat`"));
        }
        let mut record = Plan::new(self.experiment.clone())?;
        record.take_labels(&wanted.experiment)?;
        let (edits, update) = (&mut record.experiment.edit, self.manifest.updates);
        if effect != Effect::Nothing {
            edits.insert(edits.partition_point(|edit| edit.update <= update), Edit { update, set });
        }
        self.experiment = Plan::new(record.experiment)?.experiment;
        Ok(())
    }

    /// Drops the edits that are still to come, for looking at the policies and not
    /// training on. Returns the settings that held when it was saved.
    pub fn settle(&mut self) -> Result<Experiment> {
        self.experiment.edit.truncate(self.manifest.edits_made);
        Ok(self.plan()?.experiment)
    }

    /// Lets runs that reached their score train on. They can only if they stopped together, since
    /// runs share their count of updates.
    pub fn thaw(&mut self) {
        let Manifest { runs, updates, edits_made, .. } = &mut self.manifest;
        let at = runs[0].updates;
        let stopped_together =
            runs.iter().all(|run| run.updates == at && run.account.stop == Some(Stop::Reached));
        if stopped_together
            && self.experiment.edit[..*edits_made].iter().all(|edit| edit.update <= at)
        {
            runs.iter_mut().for_each(|run| run.account.stop = None);
            *updates = at;
        }
    }

    /// Refuses a number that is not one of its runs'.
    pub fn run(&self, run: u32) -> Result<&SavedRun> {
        self.manifest.runs.get(run as usize).ok_or_else(|| {
            let last = self.manifest.runs.len() - 1;
            Error::new(format!("there is no run {run}"))
                .with_help(format!("this file's runs count from 0 to {last}"))
        })
    }
}

fn damaged(part: &str, cause: impl std::fmt::Display) -> Error {
    Error::new("this run file is damaged").with_help(format!("{part}: {cause}"))
}

/// A spelling of a title that any file system takes.
pub fn file_stem(title: &str) -> String {
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(50).collect();
    if stem.is_empty() { "experiment".into() } else { stem.to_lowercase() }
}
