//! A `.rollick` file: an experiment with all that it has learned and measured, from which training
//! goes on to the bit. `docs/reference/formats.md` specifies it.

mod archive;
mod manifest;
mod metrics;
mod migration;
mod shard;
mod start;
mod sweep;

use self::archive::{Archive, pack};
pub use self::archive::{looks_like_one, zip};
pub use self::manifest::{Account, Manifest, SavedRun};
pub use self::metrics::{metrics_csv, variants_csv};
pub use self::shard::Shard;
pub use self::sweep::SweepFile;
use crate::error::damaged;
use crate::experiment::tables::TableData;
use crate::experiment::teaching::Teaching;
use crate::experiment::{Edit, Effect, Override};
use crate::log::{Entry, Phase};
use crate::metrics::{Point, RunResult, Spread, Stop};
use crate::tensors::Tensors;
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
    /// One run's part of the weights called `name`. The `shape` leaves out the first axis, which counts runs.
    pub fn tensor_of(&self, run: usize, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let all = self.weights.get(name, &[&[self.manifest.runs.len()], shape].concat())?;
        let own = all.chunks(shape.iter().product()).nth(run).unwrap_or_default();
        Ok(bytemuck::cast_slice(own).into())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.pack(&self.experiment.teaching, &self.experiment.used_table_data(), 1)
    }

    /// Writes it with this teaching and these rows, as one of `count` parts of a sweep.
    fn pack(&self, teaching: &Teaching, rows: &TableData, count: usize) -> Vec<u8> {
        let parts = [
            (MANIFEST, self.manifest.to_toml().into()),
            (EXPERIMENT, self.experiment.to_toml().into()),
            (METRICS, metrics_csv(&self.metrics, self.experiment.seed)),
            (WEIGHTS, self.weights.to_bytes()),
            (STATE, self.state.to_bytes()),
        ];
        let parts = parts.into_iter().chain(teaching.to_parts()).chain(rows.to_parts());
        pack(&parts.collect::<Vec<_>>(), count)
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
        let (weights, state) = (tensors(WEIGHTS)?, tensors(STATE)?);
        let mut file = Self { manifest, experiment, metrics, weights, state };
        file.count_played_steps();
        Ok(file)
    }

    /// That its runs have played, on average.
    pub fn steps(&self) -> u64 {
        self.all_steps() / self.manifest.runs.len() as u64
    }

    /// The mean over the runs in its latest evaluation.
    pub fn score(&self) -> Option<f32> {
        let evaluations = self.metrics.iter().filter(|entry| entry.phase == Phase::Evaluation);
        let mut means = evaluations.filter_map(|entry| {
            let runs: Vec<_> = entry.rows.iter().filter_map(|row| row.episodes.as_ref()).collect();
            (!runs.is_empty()).then(|| Spread::of(&runs, |run| run.score).mean as f32)
        });
        means.next_back()
    }

    /// Takes other weights, with each run's hash. The file can then be exported, but not trained on.
    pub fn replace_weights(&mut self, tensors: &[u8], hashes: Vec<String>) -> Result<()> {
        self.weights = Tensors::read(tensors).map_err(|cause| damaged(WEIGHTS, cause))?;
        for (run, sha256) in self.manifest.runs.iter_mut().zip(hashes) {
            run.weights_sha256 = sha256;
        }
        Ok(())
    }

    /// Over all its runs.
    pub fn all_steps(&self) -> u64 {
        self.manifest.runs.iter().map(|run| run.account.steps(run.updates, &self.experiment)).sum()
    }

    /// The update that training goes on with: that of the run which is furthest behind.
    pub fn resumes_at(&self) -> u32 {
        let going = self.manifest.runs.iter().filter(|run| run.account.stop.is_none());
        going.map(|run| run.updates).min().unwrap_or(self.manifest.updates)
    }

    /// Whether training it on would change nothing.
    pub fn is_finished(&self) -> bool {
        u64::from(self.resumes_at()) >= self.experiment.updates()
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
                let (updates, steps) = (entry.at.updates, row.steps);
                let point =
                    row.episodes.as_ref().map(|means| Point { updates, steps, score: means.score });
                results[row.run as usize].curve.extend(point);
            }
        }
        results
    }

    /// With the settings that held when it was saved.
    pub fn plan(&self) -> Result<Plan> {
        self.plan_after(self.manifest.edits_made)
    }

    fn plan_after(&self, edits: usize) -> Result<Plan> {
        let mut plan = self.experiment.after_edits(edits)?;
        plan.experiment.teaching = self.experiment.teaching.folded();
        Ok(plan)
    }

    /// Changes settings from the update of the run that is furthest on, since all share their edits. One that
    /// alters training is recorded as an edit, and is refused if no update would train under it.
    pub fn change(&mut self, overrides: &[Override]) -> Result<()> {
        let update = self.manifest.updates;
        let place = self.experiment.edits_trained(update + 1);
        let now = self.plan_after(place)?;
        let wanted = now.overridden(overrides)?;
        check_continues(&now, &wanted)?;
        let (effect, set) = now.change_to(&wanted);
        let mut record = Plan::new(self.experiment.clone())?;
        record.take_labels(&wanted.experiment)?;
        if effect != Effect::Nothing {
            if u64::from(update) >= record.experiment.updates() {
                let message = match self.resumes_at() < update {
                    true => {
                        "a change holds from where the furthest run stands, and that has had its steps"
                    }
                    false => {
                        "this run has had its steps, so it would never train under that change"
                    }
                };
                return Err(Error::new(message)
                    .with_help("raise `steps` too; or to score the policy under other parameters, use `rollick robustness`"));
            }
            record.experiment.edit.insert(place, Edit { update, set });
        }
        self.experiment = Plan::new(record.experiment)?.experiment;
        Ok(())
    }

    /// For looking at the policies, and not for training on: its experiment becomes the settings that `run`
    /// last trained under, with these overrides. Returns those. Its tables may then name files that it does not hold.
    pub fn settle(&mut self, run: u32, overrides: &[Override]) -> Result<Experiment> {
        let edits = self.experiment.edits_trained(self.run(run)?.updates);
        let trained = self.experiment.after_edits(edits.min(self.manifest.edits_made))?;
        let wanted = trained.overridden(overrides)?;
        // The weights fit any rows.
        let mut with_same_tables = wanted.clone();
        with_same_tables.experiment.env.tables.clone_from(&trained.experiment.env.tables);
        check_continues(&trained, &with_same_tables)?;
        self.keep_visits_for(&wanted.experiment);
        self.experiment = wanted.experiment.folded()?;
        self.manifest.edits_made = 0;
        self.drop_experience();
        Ok(self.experiment.clone())
    }

    /// Lets runs that reached their score train on. Edits that came after the first had stopped are made
    /// again, when it comes to them.
    pub fn thaw(&mut self) {
        let Manifest { runs, updates, .. } = &mut self.manifest;
        if runs.iter().all(|run| run.account.stop != Some(Stop::Reached)) {
            return;
        }
        runs.iter_mut().for_each(|run| _ = run.account.stop.take_if(|stop| *stop == Stop::Reached));
        // Updates that were in flight when the last run stopped did nothing.
        *updates = runs.iter().map(|run| run.updates).max().unwrap_or(0);
        let made = &self.experiment.edit[..self.manifest.edits_made];
        let kept = made.partition_point(|edit| edit.update <= self.resumes_at());
        if made[kept..].iter().any(Edit::compiles) {
            self.drop_experience();
            if let Ok(earlier) = self.plan_after(kept) {
                self.keep_visits_for(&earlier.experiment);
            }
        }
        self.manifest.edits_made = kept;
    }

    /// The lanes and the replay buffer, whose layouts follow the expressions.
    fn drop_experience(&mut self) {
        self.drop_tensors(&["lane.", "hindsight.lane.", "replay."]);
    }

    /// Drops the counts of visits, unless `next` has the novelty terms whose cells they count.
    fn keep_visits_for(&mut self, next: &Experiment) {
        if !self.plan().is_ok_and(|now| now.experiment.novelties().eq(next.novelties())) {
            self.drop_tensors(&["novelty."]);
        }
    }

    fn drop_tensors(&mut self, starts: &[&str]) {
        self.state.0.retain(|name, _| !starts.iter().any(|start| name.starts_with(start)));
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

impl Plan {
    /// The same, with these changes to its settings.
    pub fn overridden(&self, overrides: &[Override]) -> Result<Self> {
        let wanted = Experiment::parse(EXPERIMENT, &self.experiment.to_toml(), overrides)?;
        let Experiment { teaching, table_data, .. } = self.experiment.clone();
        Self::new(Experiment { teaching, table_data, ..wanted })
    }
}

/// Refuses what the weights of a run file would not fit.
fn check_continues(now: &Plan, wanted: &Plan) -> Result<()> {
    let help = "to start over with it, add `--repeat` to `rollick train`";
    now.check_goes_on_to(wanted, "a run file").map_err(|error| error.with_help(help))
}

/// Reads only the experiment, of either kind of run file.
pub fn experiment_in(bytes: &[u8]) -> Result<Experiment> {
    Archive::open(bytes)?.experiment()
}

/// A spelling of a title that any file system takes.
pub fn file_stem(title: &str) -> String {
    let words = title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem: String = words.collect::<Vec<_>>().join("-").chars().take(50).collect();
    if stem.is_empty() { "experiment".into() } else { stem.to_lowercase() }
}
