//! The promised API. It names no type of an internal crate.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::ControlFlow;

use rollick_core::experiment::Override;
use rollick_core::gallery;
use rollick_core::message::{Command, Event, Failure, Goal, SweepCommand, SweepEvent};
use rollick_core::metrics::Outcome;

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
        self.train_with(|_| ControlFlow::Continue(()))
    }

    /// As [`train`](Self::train), and calls `watch` at each evaluation. If that breaks, training ends
    /// once the work in flight has, so the step at which it ends varies.
    pub fn train_with(
        &self,
        mut watch: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<Trained, Error> {
        let (mut adapter, mut runs, mut is_ending) = (String::new(), BTreeMap::new(), false);
        let mut result = Err(Error::NoAdapter);
        let answer = |event| {
            result = match event {
                Event::Ready(ready) => {
                    adapter = ready.name;
                    let sweep = [
                        SweepCommand::Load(self.0.clone().into()),
                        SweepCommand::Train { until: None },
                    ];
                    return Some(match self.0.sweep.is_empty() {
                        true => vec![Command::Load(self.0.clone().into())],
                        false => sweep.map(Command::Sweep).into(),
                    });
                }
                Event::Sweep(SweepEvent::Scores { steps, scores: found }) if !is_ending => {
                    let mut scores = vec![None; self.0.run_count() as usize];
                    found
                        .into_iter()
                        .for_each(|(run, point)| scores[run as usize] = Some(point.score.into()));
                    is_ending = watch(&Progress { steps, scores }).is_break();
                    return Some(
                        is_ending
                            .then_some(Command::Sweep(SweepCommand::Stop))
                            .into_iter()
                            .collect(),
                    );
                }
                Event::Sweep(SweepEvent::Results(results)) => {
                    runs.extend(results.into_iter().map(|result| (result.run, result.outcome)));
                    return Some(Vec::new());
                }
                Event::Sweep(SweepEvent::Ended { .. }) => {
                    return Some(vec![Command::Sweep(SweepCommand::Save)]);
                }
                Event::Sweep(SweepEvent::Saved { file, .. }) => Ok(file.into_vec()),
                Event::Loaded { .. } => {
                    return Some(vec![if is_ending {
                        Command::Finish
                    } else {
                        Command::Train(Goal::default())
                    }]);
                }
                Event::Evaluated(all) if !is_ending => {
                    let scores =
                        all.runs.iter().map(|run| Some(run.as_ref()?.mean.score.into())).collect();
                    is_ending = watch(&Progress { steps: all.steps(), scores }).is_break();
                    return Some(is_ending.then_some(Command::Finish).into_iter().collect());
                }
                Event::Finished(outcomes) => {
                    runs = (0..).zip(outcomes).collect();
                    return Some(vec![Command::Save { id: 0 }]);
                }
                Event::Saved(saved) => Ok(saved.file.into_vec()),
                Event::Refused(error) | Event::Sweep(SweepEvent::Refused(error)) => {
                    Err(wrong(error))
                }
                Event::Failed(Failure::NoAdapter | Failure::NoSuchAdapter(_)) => {
                    Err(Error::NoAdapter)
                }
                Event::Failed(Failure::NoSuchTuning(cause)) => Err(Error::Input(cause)),
                Event::Failed(failure) => Err(Error::Gpu(failure.to_string())),
                _ => return Some(Vec::new()),
            };
            None
        };
        pollster::block_on(converse(Options { headless: true, ..Options::default() }, answer));
        let run = |(run, outcome): (u32, Outcome)| {
            Run::of(outcome, &self.0.swept((run / self.0.seeds) as usize))
        };
        let runs = runs.into_iter().map(run).collect();
        result.map(|file| Trained { adapter, runs, file })
    }
}

impl Trained {
    /// The bytes of a `.rollick` file, which the page and the `rollick` command open.
    pub fn run_file(&self) -> &[u8] {
        &self.file
    }
}

impl Run {
    fn of(outcome: Outcome, swept: &rollick_core::Table) -> Self {
        let (figures, error) = (outcome.figures(), outcome.failure().map(ToString::to_string));
        Self {
            seed: outcome.seed,
            variant: swept.iter().map(|(key, value)| (key.clone(), value.to_string())).collect(),
            steps: outcome.steps,
            score: figures.as_ref().map(|figures| figures.score),
            episodic_return: figures.as_ref().map(|figures| figures.episodic_return),
            terms: figures.map(|figures| figures.terms).unwrap_or_default(),
            weights_sha256: outcome.weights_sha256,
            error,
        }
    }
}
