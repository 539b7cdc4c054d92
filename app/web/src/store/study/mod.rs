//! The user's sweep and search. The engine holds one sweep at a time, so they take turns.

mod draft;
mod pace;
mod results;
mod searching;
mod sweeping;

use leptos::prelude::*;
use rollick_core::message::{Command, SweepCommand, SweepEvent};
use rollick_core::{Error, Experiment, Result};

use self::draft::Draft;
pub(crate) use self::draft::{Row, Spacing};
use self::pace::Pace;
pub(crate) use self::pace::Source;
pub(crate) use self::results::{Results, Standing};
use self::searching::Searching;
use self::sweeping::Archive;
use super::{Phase, Store};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Job {
    #[default]
    Sweep,
    Search,
}

/// A job begins only from `Idle`, when the engine has no more to say about the last.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Activity {
    #[default]
    Idle,
    Training,
    Stopping,
    Saving,
}

/// What the page tells of the study while that is closed.
#[derive(Clone, PartialEq)]
pub(crate) enum News {
    /// The experiment came with a sweep.
    SetUp,
    /// The loaded run is of the variant with this label.
    Replaying(String),
}

/// How things stand with the engine's sweep.
#[derive(Default)]
struct Slot {
    /// What it last said that it holds.
    experiment: Option<Experiment>,
    /// That is the present job's.
    is_current: bool,
    /// It has been sent a sweep, and has not answered.
    is_asked: bool,
    /// That sweep is not the one whose results are shown.
    is_new: bool,
    /// Of the run that is being loaded from it, with its variant's label.
    wanted_seed: Option<(u32, String)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Study {
    pub(crate) is_open: RwSignal<bool>,
    pub(crate) draft: RwSignal<Draft>,
    /// The present settings under the draft.
    pub(crate) planned: Memo<Result<Experiment>>,
    /// The latest that was asked for.
    pub(crate) job: RwSignal<Job>,
    pub(crate) activity: RwSignal<Activity>,
    /// Why that job could not go on.
    pub(crate) fault: RwSignal<Option<Error>>,
    /// Its readers hear of new scores a few times a second, however fast they come.
    pub(crate) results: RwSignal<Option<Results>>,
    are_results_stale: StoredValue<bool>,
    /// Its readers hear when the results become another sweep's.
    pub(crate) renewed: Trigger,
    pub(crate) searching: RwSignal<Option<Searching>>,
    pub(crate) pace: RwSignal<Pace>,
    pub(crate) news: RwSignal<Option<News>>,
    slot: StoredValue<Slot>,
    archive: StoredValue<Archive, LocalStorage>,
}

impl Study {
    pub(super) fn new(experiment: RwSignal<Experiment>) -> Self {
        let draft = RwSignal::new(Draft::default());
        Self {
            is_open: RwSignal::default(),
            draft,
            planned: Memo::new(move |_| draft.read().applied_to(&experiment.read())),
            job: RwSignal::default(),
            activity: RwSignal::default(),
            fault: RwSignal::default(),
            results: RwSignal::default(),
            are_results_stale: StoredValue::default(),
            renewed: Trigger::new(),
            searching: RwSignal::default(),
            pace: RwSignal::default(),
            news: RwSignal::default(),
            slot: StoredValue::default(),
            archive: StoredValue::new_local(Archive::default()),
        }
    }

    /// A sweep's rows follow their terms through an edit.
    pub(super) fn follow(self, before: &Experiment, after: &Experiment) {
        self.draft.set(self.draft.get_untracked().following(before, after));
    }

    pub(crate) fn is_busy(self) -> bool {
        self.activity.get() != Activity::Idle
    }

    /// The steps that the latest job has taken, and takes in all.
    pub(crate) fn steps(self, job: Job) -> Option<[u64; 2]> {
        match job {
            Job::Sweep => self.results.read().as_ref().map(|results| results.steps),
            Job::Search => self.searching.read().as_ref().map(Searching::steps),
        }
    }
}

impl Store {
    /// Whether a job can begin or go on.
    pub(crate) fn can_study(self) -> bool {
        self.adapter.read().is_some() && !self.is_halted() && !self.study.is_busy()
    }

    pub(crate) fn stop_study(self) {
        if self.study.activity.get_untracked() == Activity::Training {
            self.study.activity.set(Activity::Stopping);
            self.send_to_sweep(SweepCommand::Stop);
        }
    }

    /// Trains on, once the engine holds the job's sweep again.
    pub(crate) fn continue_study(self, job: Job) {
        let is_held = self.turn_to(job);
        self.begin_training();
        match job {
            _ if is_held => self.send_to_sweep(SweepCommand::Train { until: None }),
            Job::Sweep => self.reopen_sweep(),
            Job::Search => self.load_generation(),
        }
    }

    /// Returns whether the engine still holds its sweep.
    fn turn_to(self, job: Job) -> bool {
        let mut slot = self.study.slot.write_value();
        slot.is_current &= self.study.job.get_untracked() == job;
        self.study.job.set(job);
        self.study.fault.set(None);
        slot.is_current
    }

    /// The engine gives a sweep only the time that the loaded run leaves.
    fn begin_training(self) {
        if self.training.get_untracked() {
            self.pause();
        }
        self.study.pace.write().begin();
        self.study.news.maybe_update(|news| news.take_if(|news| *news == News::SetUp).is_some());
        self.study.activity.set(Activity::Training);
    }

    fn hand_over(self, command: SweepCommand) {
        let is_new = matches!(command, SweepCommand::Load(_));
        self.study.slot.update_value(|slot| {
            (slot.is_current, slot.is_asked, slot.is_new) = (false, true, is_new)
        });
        self.send_to_sweep(command);
    }

    fn send_to_sweep(self, command: SweepCommand) {
        self.send_even_if_held(&Command::Sweep(command));
    }

    fn send_even_if_held(self, command: &Command) {
        self.transport.read_value().iter().for_each(|transport| transport.send(command));
    }

    pub(super) fn apply_to_study(self, event: SweepEvent) {
        if let SweepEvent::Progress { steps, .. } = event
            && self.study.activity.get_untracked() == Activity::Training
            && !self.training.get_untracked()
        {
            self.study.pace.write_untracked().note(js_sys::Date::now() / 1000.0, steps);
        }
        match (event, self.study.job.get_untracked()) {
            (SweepEvent::Opened { experiment, batches }, _) => self.opened(*experiment, batches),
            (SweepEvent::Refused(error), _) => self.refused(error),
            (SweepEvent::Ended { .. }, _) if !self.is_studying() => {}
            (event, Job::Sweep) => self.apply_to_sweep(event),
            (event, Job::Search) => self.apply_to_search(event),
        }
    }

    fn is_studying(self) -> bool {
        matches!(self.study.activity.get_untracked(), Activity::Training | Activity::Stopping)
    }

    fn opened(self, experiment: Experiment, batches: u32) {
        let mut slot = self.study.slot.write_value();
        let is_same = slot.experiment.replace(experiment.clone()).as_ref() == Some(&experiment);
        let (is_asked, is_new) = (slot.is_asked, slot.is_asked && slot.is_new);
        (slot.is_current, slot.is_asked) = (true, false);
        drop(slot);
        // Unasked, it is a file that the user opened, or else the same sweep on a new device.
        let is_loading = *self.phase.read_untracked() == Phase::Compiling { done: 0, total: 0 };
        if !is_asked && (is_loading || !is_same) {
            return self.take_sweep_file(experiment, batches);
        }
        self.study.pace.write().follow(&experiment);
        if is_new && self.study.job.get_untracked() == Job::Sweep {
            self.begin_results(experiment, batches);
        }
        if self.study.activity.get_untracked() == Activity::Training {
            self.send_to_sweep(SweepCommand::Train { until: None });
        }
    }

    fn refused(self, error: Error) {
        let mut slot = self.study.slot.write_value();
        let was_asked = std::mem::take(&mut slot.is_asked);
        let was_showing = slot.wanted_seed.take().is_some();
        drop(slot);
        if was_showing {
            self.phase.set(Phase::Ready);
            return self.refuse(error);
        }
        self.study.fault.set(Some(error));
        match self.study.job.get_untracked() {
            Job::Sweep if !was_asked && self.is_studying() => self.save_sweep(),
            _ => self.study.activity.set(Activity::Idle),
        }
    }
}
