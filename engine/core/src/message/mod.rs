//! What hosts say to the engine, and what it says back. Commands are taken in order. Those that
//! concern training take effect between updates, where a later one replaces one that still waits.

mod logs;
mod view;
mod workers;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
pub use serde_bytes::ByteBuf;

pub use self::logs::{Estimating, Fit, LoggedEpisode, LoggedStep};
pub use self::view::{
    Clip, NewGame, OtherPolicy, Planner, Replay, Sprite, Start, Step, View, Viewed, Weights,
};
pub use self::workers::{Curve, Export, Exported, Footage, Inspected, PolicyFormat, Prospect};
use crate::dataset::Dataset;
use crate::experiment::Rename;
use crate::experiment::teaching::Choice;
use crate::log::Entry;
use crate::metrics::{
    Alert, Evaluation, Evaluations, Hint, Outcome, Point, Progress, RunResult, Stop,
};
use crate::run_file::RunFile;
use crate::scene::Drawing;
use crate::{Adapter, Error, Experiment, wire};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Command {
    /// Starts over with this experiment, paused, and without its sweep. Its edits are made as their updates come.
    /// Answered by `Loaded` and an evaluation of the untrained policy, or by `Refused`.
    Load(#[serde(with = "wire::as_toml")] Box<Experiment>),
    /// Goes on from a run file, paused. Answered by `Loaded` and `Restored`, or by `Refused`. The file of
    /// a sweep is taken as by `SweepCommand::Open`.
    Open(ByteBuf),
    /// The engine holds this log in the place of the last, for the experiments that name its hash. There is no answer.
    Hold(Arc<Dataset>),
    /// Answered by a `Saved` with this id or a later one.
    Save {
        id: u32,
    },
    /// Evaluates, and ends as if the goal were met.
    Finish,
    /// Trains, or changes the goal of training that is under way.
    Train(Goal),
    /// Answered by `Paused`, once work in flight has ended and the policy has been evaluated.
    Pause,
    /// One update, then as `Pause`.
    SingleUpdate,
    /// The settings to train with from the next update on; their own `edit` list is ignored, and
    /// edits still to come are dropped if training changes. Their answers count only in a restart. Answered by `Edited`, by `Loaded` if the change needs a
    /// restart, or by `Refused`.
    Edit(#[serde(with = "wire::as_toml")] Box<Experiment>),
    /// A person's answer about the `inputs` of a `Viewed::Pair`. Every run learns from it, from the next
    /// update on. Answered by `Edited`, or by `Refused`.
    Answer {
        clips: [Vec<f32>; 2],
        choice: Choice,
    },
    /// Takes back the latest answer, from the next update on. Answered by `Edited`.
    UndoAnswer,
    /// Goes back to a checkpoint, paused, and forgets what came after. Answered by `Rewound`.
    Rewind {
        updates: u32,
    },
    /// Answered by `Viewed` with the same `id`. It never changes training.
    View {
        id: u32,
        run: u32,
        view: View,
    },
    /// Times a few seconds of this experiment's training, while all else waits. Answered by `Benchmarked`.
    Benchmark(#[serde(with = "wire::as_toml")] Box<Experiment>),
    Sweep(SweepCommand),
}

/// The engine holds one sweep beside the loaded experiment, and trains it whenever that is idle.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SweepCommand {
    /// Takes up a sweep in place of the last, stopped. Answered by `Opened`, or by `Refused`.
    Load(#[serde(with = "wire::as_toml")] Box<Experiment>),
    /// As `Load`, from a run file of either kind. `Results` follows.
    Open(ByteBuf),
    /// Answered by `Ended`. Each run stops once an evaluation reaches `until`.
    Train { until: Option<f32> },
    /// Answered by `Ended`, once the batch that is under way has been evaluated and kept.
    Stop,
    /// Answered by `Saved`, with each batch as it was last kept.
    Save,
    /// Loads the part that holds this run, as `Command::Open` would. Its seed tells it from the rest.
    Show { run: u32 },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SweepEvent {
    Opened {
        #[serde(with = "wire::as_toml")]
        experiment: Box<Experiment>,
        /// Those that are still to train.
        batches: u32,
    },
    /// Steps over all runs: played so far, and as far as can be told in the end. `seconds` were spent on updates since `Opened`.
    Progress {
        steps: u64,
        total: u64,
        seconds: f64,
    },
    /// One evaluation of a batch: each run that is still training, with its score.
    Scores {
        steps: u64,
        scores: Vec<(u32, Point)>,
    },
    /// They replace what was said of these runs before.
    Results(Vec<RunResult>),
    /// Also sent every few seconds of training, to a host that wants files. `steps` are over all runs.
    Saved {
        is_asked: bool,
        steps: u64,
        file: ByteBuf,
    },
    Ended {
        is_finished: bool,
    },
    /// Nothing more is trained. What has been is still held.
    Refused(Error),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// Each run stops once an evaluation reaches this score.
    pub until: Option<f32>,
    /// Go on past the experiment's `steps`, until paused.
    pub endless: bool,
    /// The most steps a second for each run.
    pub pace: Option<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Event {
    /// The first event, unless it is `Failed`.
    Ready(Adapter),
    Compiling {
        done: u32,
        total: u32,
    },
    Loaded {
        #[serde(with = "wire::as_toml")]
        experiment: Box<Experiment>,
        /// The environment without its agents.
        world: Drawing,
        compile_seconds: f64,
    },
    /// Follows `Loaded`, when training goes on from a run file.
    Restored {
        updates: u32,
        edits_made: usize,
        /// The settings that now hold, with no edits.
        #[serde(with = "wire::as_toml")]
        current: Box<Experiment>,
        metrics: Vec<Entry>,
        /// Each run's latest.
        evaluations: Vec<Option<Evaluation>>,
    },
    Saved(Saved),
    /// The engine has a new device. It goes on from `steps`, paused, as after `Open` or `Load`.
    DeviceLost {
        steps: u64,
    },
    Progress(Progress),
    Evaluated(Evaluations),
    /// Settings changed, by `Command::Edit` or by an edit of the experiment.
    Edited {
        /// The first update that the change applies to.
        update: u32,
        /// The starting values with every edit: this repeats the run.
        #[serde(with = "wire::as_toml")]
        experiment: Box<Experiment>,
        /// The settings that now hold, with no edits.
        #[serde(with = "wire::as_toml")]
        current: Box<Experiment>,
        world: Drawing,
    },
    /// A term has another name, and so has all that was said of it. `Edited` follows.
    Renamed(Rename),
    /// The checkpoints that `Rewind` and `View::Replay` can use, as numbers of updates done.
    Checkpoints(Vec<u32>),
    /// The fields are as in `Edited`.
    Rewound {
        updates: u32,
        #[serde(with = "wire::as_toml")]
        experiment: Box<Experiment>,
        #[serde(with = "wire::as_toml")]
        current: Box<Experiment>,
        world: Drawing,
    },
    /// Every hint that holds now, in place of those before.
    Hints(Vec<Hint>),
    /// `None` withdraws the run's alert: the evidence for it no longer holds.
    Alert {
        run: u32,
        alert: Option<Alert>,
    },
    Stopped {
        run: u32,
        stop: Stop,
    },
    Paused,
    /// The goal is met, or every run has stopped. The engine is paused.
    Finished(Vec<Outcome>),
    Viewed {
        id: u32,
        viewed: Viewed,
    },
    Benchmarked(Result<Timing, Error>),
    Sweep(SweepEvent),
    /// A command was wrong, and nothing has changed.
    Refused(Error),
    /// The engine cannot go on. This is its last event.
    Failed(Failure),
}

/// A run file, with what a list of them shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    /// `None` if nobody asked for it.
    pub id: Option<u32>,
    pub steps: u64,
    /// The mean over the runs in the latest evaluation, where the curve of the score ends.
    pub score: Option<f32>,
    /// The first run's.
    pub weights_sha256: String,
    pub file: ByteBuf,
}

impl Saved {
    pub fn of(file: &RunFile, id: Option<u32>) -> Self {
        Self {
            id,
            steps: file.steps(),
            score: file.score(),
            weights_sha256: file.manifest.runs[0].weights_sha256.clone(),
            file: file.to_bytes().into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// Over all runs.
    pub steps_per_second: f64,
    pub compile_seconds: f64,
    /// Of the networks' matrix products.
    pub gflops: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Failure {
    #[error("no GPU adapter was found")]
    NoAdapter,
    /// There are adapters, but none is what was asked for.
    #[error("{0}")]
    NoSuchAdapter(String),
    #[error("{0}")]
    NoSuchTuning(String),
    #[error("the GPU was lost: {0}")]
    DeviceLost(String),
    #[error("the GPU gave a wrong answer for {0}, so its results cannot be trusted")]
    WrongAnswer(String),
    #[error("the GPU reported an error: {0}")]
    Gpu(String),
}
