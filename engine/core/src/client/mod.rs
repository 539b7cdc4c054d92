//! The host's side of a sweep or a search. The command, the page and the library all drive this one client.
//!
//! It does no I/O. A host calls a method or hands over an event, and then sends the engine whatever
//! [`Client::take_commands`] returns.

mod search;

use std::collections::BTreeMap;

pub use self::search::SearchProgress;
use crate::message::{ByteBuf, Command, SweepCommand, SweepEvent};
use crate::metrics::{Point, RunResult};
use crate::search::Search;
use crate::shelf::Label;
use crate::{Error, Experiment, Result, link};

/// The engine holds one sweep at a time, so a plain sweep and a search take turns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Job {
    #[default]
    Sweep,
    Search,
}

/// A job begins only from `Idle`, when the engine has no more to say about the last.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Activity {
    #[default]
    Idle,
    Training,
    Stopping,
    Saving,
}

/// What an event means to a host. A search reports each of its sweeps as a plain sweep is reported.
pub enum Report {
    /// The engine has the job's sweep. It is new unless it came from a run file.
    Opened { is_new: bool },
    /// The engine has opened a sweep that the client did not send. [`Client::adopt`] makes it the job.
    Foreign { experiment: Box<Experiment>, batches: u32 },
    /// Steps are summed over the sweep's runs. The speed leaves out compiling and evaluation.
    Progress { steps: u64, total: u64, steps_per_second: f64 },
    /// The scores of one evaluation, for each run of a batch that is still training.
    Scores { steps: u64, scores: Vec<(u32, Point)> },
    /// These results replace what was reported of the same runs before.
    Results(Vec<RunResult>),
    /// A search has scored a generation, and goes on to its next sweep.
    Generation,
    /// Training has finished or has been stopped, as [`Client::is_finished`] tells.
    Ended,
    /// The sweep's run file. The client is idle once the last has come.
    Saved { label: Label, file: ByteBuf, is_last: bool },
    /// The job cannot go on, because something in its settings is wrong.
    Refused(Error),
    /// A search cannot go on, because no member of a generation has a score.
    Failed(Error),
}

/// Whether the engine holds the job's sweep.
#[derive(Clone, Copy, Default, PartialEq)]
enum Slot {
    #[default]
    Absent,
    Loading {
        is_new: bool,
    },
    Held,
}

#[derive(Default)]
pub struct Client {
    saves: bool,
    until: Option<f32>,
    job: Job,
    activity: Activity,
    slot: Slot,
    sweep: Option<Sweep>,
    /// A search is remembered while a plain sweep has its turn.
    search: Option<SearchProgress>,
    commands: Vec<Command>,
}

/// What the engine has said of the sweep that it last opened.
struct Sweep {
    experiment: Experiment,
    results: BTreeMap<u32, RunResult>,
    is_finished: bool,
    /// The steps that had been played when the engine opened it.
    first_steps: u64,
}

impl Client {
    /// A client that saves asks for a run file whenever a sweep ends, and is busy until that has come.
    pub fn with_saves(self, saves: bool) -> Self {
        Self { saves, ..self }
    }

    pub fn load_sweep(&mut self, experiment: Experiment) {
        self.load(Job::Sweep, SweepCommand::Load(experiment.into()));
    }

    pub fn open_sweep(&mut self, file: Vec<u8>) {
        self.load(Job::Sweep, SweepCommand::Open(file.into()));
    }

    pub fn load_search(&mut self, search: Search) -> Result<()> {
        self.search = Some(SearchProgress::new(search));
        self.reload_search()
    }

    /// Turns to the search, and starts its present sweep from the beginning.
    pub fn reload_search(&mut self) -> Result<()> {
        (self.job, self.slot) = (Job::Search, Slot::Absent);
        if let Some(progress) = &self.search {
            self.load(Job::Search, SweepCommand::Load(progress.search.sweep()?.into()));
        }
        Ok(())
    }

    /// Takes over a sweep that the engine has already opened: a plain one, or the latest of `search`.
    pub fn adopt(&mut self, experiment: Experiment, batches: u32, search: Option<Search>) {
        self.note_opened(experiment, batches);
        if self.slot == Slot::Absent {
            self.slot = Slot::Held;
        }
        if let Some(search) = search {
            (self.job, self.activity) = (Job::Search, Activity::Idle);
            self.search = Some(SearchProgress::new(search));
        } else {
            self.job = Job::Sweep;
            self.wind_up();
        }
    }

    /// Trains the job as soon as the engine holds it. Each run stops once an evaluation reaches `until`.
    pub fn train(&mut self, until: Option<f32>) {
        if self.slot != Slot::Absent {
            (self.activity, self.until) = (Activity::Training, until);
        }
        if self.slot == Slot::Held {
            self.send(SweepCommand::Train { until });
        }
    }

    pub fn stop(&mut self) {
        if self.activity == Activity::Training {
            self.activity = Activity::Stopping;
            self.send(SweepCommand::Stop);
        }
    }

    /// Asks for the run file of a job that is under way. Training goes on.
    pub fn save(&mut self) {
        if self.is_running() {
            self.send(SweepCommand::Save);
        }
    }

    /// Waits for nothing more, since the engine has ended.
    pub fn disconnect(&mut self) {
        (self.activity, self.slot) = (Activity::Idle, Slot::Absent);
    }

    pub fn receive(&mut self, event: SweepEvent) -> Option<Report> {
        Some(match event {
            SweepEvent::Opened { experiment, batches } => return self.opened(experiment, batches),
            SweepEvent::Progress { steps, total, seconds } => {
                let sweep = self.sweep.as_mut()?;
                if seconds == 0.0 {
                    sweep.first_steps = steps;
                }
                let steps_per_second = (steps - sweep.first_steps) as f64 / seconds.max(1e-9);
                if let Some(search) = self.active_search() {
                    search.share_done = steps as f64 / total.max(1) as f64;
                }
                Report::Progress { steps, total, steps_per_second }
            }
            SweepEvent::Scores { steps, scores } => Report::Scores { steps, scores },
            SweepEvent::Results(results) => {
                let sweep = self.sweep.as_mut()?;
                sweep.results.extend(results.iter().map(|result| (result.run, result.clone())));
                // A finished search that is opened again has nothing to train, and so no `Ended`.
                let is_settled = sweep.is_finished && self.activity == Activity::Idle;
                let refusal = is_settled.then(|| self.judge_search().err()).flatten();
                refusal.map_or(Report::Results(results), Report::Refused)
            }
            SweepEvent::Ended { .. } if !self.is_running() => return None,
            SweepEvent::Ended { is_finished } => {
                self.sweep.as_mut()?.is_finished = is_finished;
                let report = self.ended();
                if !matches!(report, Report::Generation) {
                    self.wind_up();
                }
                report
            }
            SweepEvent::Saved { is_asked, steps, file } => {
                let is_last = is_asked && self.activity == Activity::Saving;
                if is_last {
                    self.activity = Activity::Idle;
                }
                Report::Saved { label: self.label(steps)?, file, is_last }
            }
            SweepEvent::Refused(error) => {
                match self.slot {
                    Slot::Loading { .. } => self.disconnect(),
                    _ if self.is_running() => self.wind_up(),
                    _ => self.activity = Activity::Idle,
                }
                Report::Refused(error)
            }
        })
    }

    /// The commands that are due, in the order to send them.
    pub fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    /// The job that was last asked for.
    pub fn job(&self) -> Job {
        self.job
    }

    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// Whether the engine holds this job's sweep, or is about to.
    pub fn holds(&self, job: Job) -> bool {
        self.job == job && self.slot != Slot::Absent
    }

    /// The experiment of the sweep that the engine last opened.
    pub fn experiment(&self) -> Option<&Experiment> {
        self.sweep.as_ref().map(|sweep| &sweep.experiment)
    }

    /// Whether the sweep that the engine last opened has nothing left to train.
    pub fn is_finished(&self) -> bool {
        self.sweep.as_ref().is_some_and(|sweep| sweep.is_finished)
    }

    /// The latest result of each run that has begun, in order, in the sweep that the engine last opened.
    pub fn results(&self) -> Vec<RunResult> {
        self.sweep.iter().flat_map(|sweep| sweep.results.values()).cloned().collect()
    }

    pub fn search(&self) -> Option<&SearchProgress> {
        self.search.as_ref()
    }

    fn active_search(&mut self) -> Option<&mut SearchProgress> {
        self.search.as_mut().filter(|_| self.job == Job::Search)
    }

    fn is_running(&self) -> bool {
        matches!(self.activity, Activity::Training | Activity::Stopping)
    }

    fn send(&mut self, command: SweepCommand) {
        self.commands.push(Command::Sweep(command));
    }

    fn load(&mut self, job: Job, command: SweepCommand) {
        let is_new = matches!(command, SweepCommand::Load(_));
        (self.job, self.slot) = (job, Slot::Loading { is_new });
        self.send(command);
    }

    fn note_opened(&mut self, experiment: Experiment, batches: u32) {
        let (results, is_finished) = (BTreeMap::new(), batches == 0);
        self.sweep = Some(Sweep { experiment, results, is_finished, first_steps: 0 });
    }

    fn opened(&mut self, experiment: Box<Experiment>, batches: u32) -> Option<Report> {
        let report = match self.slot {
            Slot::Loading { is_new } => Some(Report::Opened { is_new }),
            // The engine opens its sweep again after it has replaced a lost device.
            _ if self.experiment() == Some(&experiment) => None,
            _ => return Some(Report::Foreign { experiment, batches }),
        };
        self.note_opened(*experiment, batches);
        self.slot = Slot::Held;
        self.active_search().into_iter().for_each(SearchProgress::note_opened);
        if self.activity == Activity::Training {
            self.train(self.until);
        }
        report
    }

    /// A search whose sweep finishes just as it is stopped takes its next step when it goes on.
    fn ended(&mut self) -> Report {
        let goes_on = self.is_finished() && self.activity == Activity::Training;
        let results = self.results();
        let Some(progress) = self.active_search().filter(|_| goes_on) else { return Report::Ended };
        if progress.search.is_at_final() {
            return self.judge_search().map_or_else(Report::Refused, |()| Report::Ended);
        }
        if let Err(error) = progress.advance(&results) {
            return Report::Failed(error);
        }
        if self.saves {
            self.save();
        }
        self.reload_search().map_or_else(Report::Refused, |()| Report::Generation)
    }

    /// Gives a search its verdict, if the sweep that has finished is its last.
    fn judge_search(&mut self) -> Result<()> {
        let results = self.results();
        if let Some(progress) = self.active_search().filter(|it| it.search.is_at_final()) {
            progress.verdict = Some(progress.search.verdict(&results)?);
        }
        Ok(())
    }

    fn wind_up(&mut self) {
        self.activity = if self.saves { Activity::Saving } else { Activity::Idle };
        if self.saves {
            self.send(SweepCommand::Save);
        }
    }

    /// A sweep has no single policy, and the list of kept runs tells it by its lack of a hash.
    fn label(&self, steps: u64) -> Option<Label> {
        let (noun, experiment, steps, search) = match (self.job, &self.search) {
            (Job::Search, Some(progress)) => {
                let state = progress.opened_state.clone();
                ("search", progress.search.start(), progress.steps()[0], Some(state))
            }
            _ => ("sweep", self.experiment()?, steps, None),
        };
        let (title, fragment) =
            (format!("{} {noun}", experiment.title()), link::fragment(experiment));
        Some(Label { title, fragment, steps, score: None, weights_sha256: String::new(), search })
    }
}
