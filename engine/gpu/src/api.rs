//! The promised API. It names no type of an internal crate.

use std::fmt::Display;
use std::ops::ControlFlow::{self, Break, Continue};

use rollick_core::client::{Activity, Client, Report};
use rollick_core::experiment::Override;
use rollick_core::message::{Command, Event, Failure, Goal};
use rollick_core::metrics::{Outcome, RunResult};
use rollick_core::{Table, gallery};

use crate::host::{Options, converse};

/// A checked training job: an environment, a reward, a learner and seeds.
#[derive(Clone, Debug)]
pub struct Experiment(rollick_core::Experiment, Recipe);

/// Experiments are equal if their settings are, however those were written.
impl PartialEq for Experiment {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// What the caller wrote. A change of environment or learner picks other presets, so each change is
/// made to this, and not to the filled-in settings.
#[derive(Clone, Debug)]
struct Recipe {
    read: fn(&str, &[Override]) -> rollick_core::Result<rollick_core::Experiment>,
    source: String,
    overrides: Vec<Override>,
}

impl Recipe {
    fn resolve(self) -> Result<Experiment, Error> {
        Ok(Experiment((self.read)(&self.source, &self.overrides).map_err(wrong)?, self))
    }
}

/// Why an experiment could not be read or trained. The wording of its messages may change.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The experiment is wrong, or too large for the adapter. The report says where and why.
    #[error("{0}")]
    Input(String),
    /// There is no GPU and no software adapter, or none that the environment variables allow.
    #[error("no GPU adapter was found")]
    NoAdapter,
    /// The GPU or its driver failed.
    #[error("{0}")]
    Gpu(String),
}

/// One evaluation during training.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Steps that each run has played. Under `grpo` and `es` that differs by run, and this is the mean.
    pub steps: u64,
    /// Each run's mean score, in the order of [`Trained::runs`]. A run that has stopped has none, nor has
    /// one that is in another batch of a sweep.
    pub scores: Vec<Option<f64>>,
}

/// What training gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The name of the GPU.
    pub adapter: String,
    /// In order of variant, and then of seed. A sweep that was ended early lacks those that had not begun.
    pub runs: Vec<Run>,
    file: Vec<u8>,
}

/// How one seed ended. Its figures are undiscounted means over its last evaluation, if it had one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// Its seed.
    pub seed: u32,
    /// Each swept key, with its value as TOML.
    pub variant: Vec<(String, String)>,
    /// Steps that it trained for.
    pub steps: u64,
    /// The experiment's score.
    pub score: Option<f64>,
    /// The standard error of that score.
    pub score_error: Option<f64>,
    /// The reward that an episode is paid.
    pub episodic_return: Option<f64>,
    /// Each term's name, and its weighted part of the return.
    pub terms: Vec<(String, f64)>,
    /// One experiment on one adapter and release always gives the same.
    pub weights_sha256: String,
    /// Why it failed, if it did. Other runs go on.
    pub error: Option<String>,
}

fn wrong(error: rollick_core::Error) -> Error {
    Error::Input(error.to_string())
}

impl Experiment {
    /// An example such as `racer-coins`, or the preset of an environment such as `cartpole`.
    pub fn named(name: &str) -> Result<Self, Error> {
        Recipe { read: gallery::named, source: name.into(), overrides: Vec::new() }.resolve()
    }

    /// From the text of an experiment file.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        let read = |text: &str, overrides: &[Override]| {
            rollick_core::Experiment::parse("experiment", text, overrides)
        };
        Recipe { read, source: text.into(), overrides: Vec::new() }.resolve()
    }

    /// Changes the setting at a dotted key, as `--set` does: the value is read as TOML, or else as a string.
    pub fn set(self, key: &str, value: impl Display) -> Result<Self, Error> {
        let Self(_, mut recipe) = self;
        recipe.overrides.push(format!("{key}={value}").parse().map_err(wrong)?);
        recipe.resolve()
    }

    /// As an experiment file, with every setting filled in.
    pub fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    /// Trains to the end, on the adapter that `WGPU_ADAPTER_NAME` or `CUDA_VISIBLE_DEVICES` names, or
    /// else the fastest. It blocks.
    pub fn train(&self) -> Result<Trained, Error> {
        self.train_with(|_| Continue(()))
    }

    /// As [`train`](Self::train), and calls `watch` at each evaluation. If that breaks, training ends
    /// once the work in flight has, so the step at which it ends varies.
    pub fn train_with(
        &self,
        watch: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Trained, Error> {
        if self.0.sweep.is_empty() { self.train_plain(watch) } else { self.train_sweep(watch) }
    }

    fn train_plain(
        &self,
        mut watch: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Trained, Error> {
        let (mut runs, mut is_ending) = (Vec::new(), false);
        let (adapter, file) = follow(vec![Command::Load(self.0.clone().into())], |event| {
            Continue(match event {
                Event::Loaded { .. } if is_ending => vec![Command::Finish],
                Event::Loaded { .. } => vec![Command::Train(Goal::default())],
                Event::Evaluated(all) if !is_ending => {
                    let scores =
                        all.runs.iter().map(|run| Some(run.as_ref()?.mean.score.into())).collect();
                    is_ending = watch(&Progress { steps: all.steps(), scores }).is_break();
                    is_ending.then_some(Command::Finish).into_iter().collect()
                }
                Event::Finished(outcomes) => {
                    runs = outcomes.into_iter().map(|run| Run::of(run, &Table::new())).collect();
                    vec![Command::Save { id: 0 }]
                }
                Event::Saved(saved) => return Break(Ok(saved.file.into_vec())),
                _ => Vec::new(),
            })
        })?;
        Ok(Trained { adapter, runs, file })
    }

    fn train_sweep(
        &self,
        mut watch: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Trained, Error> {
        let mut client = Client::default().with_saves(true);
        client.load_sweep(self.0.clone());
        client.train(None);
        let (adapter, file) = follow(client.take_commands(), |event| {
            let Event::Sweep(event) = event else { return Continue(Vec::new()) };
            match client.receive(event) {
                Some(Report::Scores { steps, scores: found })
                    if client.activity() == Activity::Training =>
                {
                    let mut scores = vec![None; self.0.run_count() as usize];
                    for (run, point) in found {
                        scores[run as usize] = Some(point.score.into());
                    }
                    if watch(&Progress { steps, scores }).is_break() {
                        client.stop();
                    }
                }
                Some(Report::Saved { file, .. }) => return Break(Ok(file.into_vec())),
                Some(Report::Refused(error)) => return Break(Err(wrong(error))),
                _ => {}
            }
            Continue(client.take_commands())
        })?;
        let run = |RunResult { run, outcome, .. }| Run::of(outcome, &self.0.swept_in_run(run));
        Ok(Trained { adapter, runs: client.results().into_iter().map(run).collect(), file })
    }
}

/// Sends `first`, and runs the engine until `react` breaks. Returns the adapter's name and the run file.
fn follow(
    mut first: Vec<Command>,
    mut react: impl FnMut(Event) -> ControlFlow<Result<Vec<u8>, Error>, Vec<Command>>,
) -> Result<(String, Vec<u8>), Error> {
    let (mut adapter, mut result) = (String::new(), Err(Error::NoAdapter));
    let answer = |event| {
        result = match event {
            Event::Ready(ready) => {
                adapter = ready.name;
                return Some(std::mem::take(&mut first));
            }
            Event::Refused(error) => Err(wrong(error)),
            Event::Failed(Failure::NoAdapter | Failure::NoSuchAdapter(_)) => Err(Error::NoAdapter),
            Event::Failed(Failure::NoSuchTuning(cause)) => Err(Error::Input(cause)),
            Event::Failed(failure) => Err(Error::Gpu(failure.to_string())),
            event => match react(event) {
                Continue(commands) => return Some(commands),
                Break(ending) => ending,
            },
        };
        None
    };
    pollster::block_on(converse(Options { headless: true, ..Options::default() }, answer));
    result.map(|file| (adapter, file))
}

impl Trained {
    /// The bytes of a `.rollick` file, which the page and the `rollick` command open.
    pub fn run_file(&self) -> &[u8] {
        &self.file
    }
}

impl Run {
    fn of(outcome: Outcome, swept: &Table) -> Self {
        let (figures, error) = (outcome.figures(), outcome.failure().map(ToString::to_string));
        Self {
            seed: outcome.seed,
            variant: swept.iter().map(|(key, value)| (key.clone(), value.to_string())).collect(),
            steps: outcome.steps,
            score: figures.as_ref().map(|figures| figures.score),
            score_error: figures.as_ref().map(|figures| figures.score_error),
            episodic_return: figures.as_ref().map(|figures| figures.episodic_return),
            terms: figures.map(|figures| figures.terms).unwrap_or_default(),
            weights_sha256: outcome.weights_sha256,
            error,
        }
    }
}
