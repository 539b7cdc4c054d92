//! The user's sweep and search. The engine holds one sweep at a time, so they take turns.

mod draft;
mod pace;
mod results;
mod sweeping;

use leptos::prelude::*;
use rollick_core::client::{Activity, Client, Job, Report, SearchProgress};
use rollick_core::message::SweepEvent;
use rollick_core::search::Search;
use rollick_core::{Error, Experiment, Result};

use self::draft::Draft;
pub(crate) use self::draft::{Row, Spacing};
use self::pace::Pace;
pub(crate) use self::pace::Source;
pub(crate) use self::results::{Results, Standing};
use self::sweeping::Archive;
use super::Store;
use crate::shelf::Entry;

/// What the page tells of the study while that is closed.
#[derive(Clone, PartialEq)]
pub(crate) enum News {
    /// The experiment came with a sweep.
    SetUp,
    /// The loaded run is of the variant with this label.
    Replaying(String),
}

#[derive(Clone, Copy)]
pub(crate) struct Study {
    pub(crate) is_open: RwSignal<bool>,
    pub(crate) draft: RwSignal<Draft>,
    /// The present settings under the draft.
    pub(crate) planned: Memo<Result<Experiment>>,
    /// Only `Store::drive_study` changes it, so that its commands are always sent.
    client: RwSignal<Client>,
    pub(crate) job: Memo<Job>,
    pub(crate) activity: Memo<Activity>,
    /// Why the latest job could not go on.
    pub(crate) fault: RwSignal<Option<Error>>,
    /// Its readers hear of new scores a few times a second, however fast they come.
    pub(crate) results: RwSignal<Option<Results>>,
    are_results_stale: StoredValue<bool>,
    /// Its readers hear when the results become another sweep's.
    pub(crate) renewed: Trigger,
    pub(crate) pace: RwSignal<Pace>,
    pub(crate) news: RwSignal<Option<News>>,
    /// The seed of the run that is being loaded from the sweep, with its variant's label.
    wanted_seed: StoredValue<Option<(u32, String)>>,
    archive: StoredValue<Archive, LocalStorage>,
    search_entry: StoredValue<Entry, LocalStorage>,
}

impl Study {
    pub(super) fn new(experiment: RwSignal<Experiment>) -> Self {
        let draft = RwSignal::new(Draft::default());
        let client = RwSignal::new(Client::default().with_saves(true));
        Self {
            is_open: RwSignal::default(),
            draft,
            planned: Memo::new(move |_| draft.read().applied_to(&experiment.read())),
            client,
            job: Memo::new(move |_| client.read().job()),
            activity: Memo::new(move |_| client.read().activity()),
            fault: RwSignal::default(),
            results: RwSignal::default(),
            are_results_stale: StoredValue::default(),
            renewed: Trigger::new(),
            pace: RwSignal::default(),
            news: RwSignal::default(),
            wanted_seed: StoredValue::default(),
            archive: StoredValue::new_local(Archive::default()),
            search_entry: StoredValue::new_local(Entry::default()),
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
            Job::Search => self.with_search(SearchProgress::steps),
        }
    }

    pub(crate) fn with_search<T>(self, read: impl FnOnce(&SearchProgress) -> T) -> Option<T> {
        self.client.read().search().map(read)
    }
}

impl Store {
    /// Whether a job can begin or go on.
    pub(crate) fn can_study(self) -> bool {
        self.adapter.read().is_some() && !self.is_halted() && !self.study.is_busy()
    }

    /// Lets `act` change the client, and sends the commands that come of it.
    pub(super) fn drive_study<T>(self, act: impl FnOnce(&mut Client) -> T) -> T {
        let mut client = self.study.client.write();
        let (result, commands) = (act(&mut client), client.take_commands());
        drop(client);
        commands.iter().for_each(|command| self.send_even_if_held(command));
        result
    }

    pub(crate) fn start_search(self, search: Search) {
        self.study.search_entry.set_value(Entry::default());
        self.train_study(|| {
            self.study.fault.set(self.drive_study(|client| client.load_search(search)).err())
        });
    }

    pub(crate) fn stop_study(self) {
        self.drive_study(Client::stop);
    }

    pub(crate) fn continue_study(self, job: Job) {
        self.train_study(|| self.turn_to(job));
    }

    /// Has the engine take up the job's sweep again, unless it still holds it.
    fn turn_to(self, job: Job) {
        let file = self.study.archive.read_value().file.clone();
        let turned = self.drive_study(|client| {
            match (job, file) {
                _ if client.holds(job) => {}
                (Job::Search, _) => return client.reload_search(),
                (Job::Sweep, Some(file)) => client.open_sweep(file.to_vec()),
                (Job::Sweep, None) => {}
            }
            Ok(())
        });
        self.study.fault.set(turned.err());
    }

    /// Trains the job that `load` picks. The loaded run pauses, since a sweep gets only the time that it leaves.
    fn train_study(self, load: impl FnOnce()) {
        if self.training.get_untracked() {
            self.pause();
        }
        self.study.fault.set(None);
        self.study.pace.write().begin();
        self.study.news.maybe_update(|news| news.take_if(|news| *news == News::SetUp).is_some());
        load();
        self.drive_study(|client| client.train(None));
    }

    /// A file that is about to be opened may be a sweep's, and take the place of the job under way.
    pub(super) fn keep_study(self) {
        self.drive_study(Client::save);
    }

    /// Those of the sweep and the search that are open.
    pub(super) fn study_entries(self) -> impl Iterator<Item = Entry> {
        let study = self.study;
        let sweep = study.archive.read_value().entry.clone();
        [sweep, study.search_entry.get_value()].into_iter()
    }

    pub(super) fn apply_to_study(self, event: SweepEvent) {
        let (study, report) = (self.study, self.drive_study(|client| client.receive(event)));
        let Some(report) = report else { return };
        match &report {
            Report::Opened { .. } => {
                let client = study.client.read_untracked();
                client.experiment().into_iter().for_each(|sweep| study.pace.write().follow(sweep));
            }
            &Report::Progress { steps, .. }
                if study.activity.get_untracked() == Activity::Training
                    && !self.training.get_untracked() =>
            {
                study.pace.write_untracked().note(js_sys::Date::now() / 1000.0, steps)
            }
            _ => {}
        }
        match (report, study.job.get_untracked()) {
            // A file that was on its way when the device was lost is opened with nobody waiting for it.
            (Report::Foreign { experiment, batches }, _) => {
                drop(self.take_sweep_file(*experiment, batches, None))
            }
            (Report::Refused(error) | Report::Failed(error), _) => study.fault.set(Some(error)),
            (report, Job::Sweep) => self.apply_to_sweep(report),
            (Report::Saved { label, file, .. }, Job::Search) if label.steps > 0 => {
                self.shelve(&study.search_entry.get_value(), label, file.into_vec().into())
            }
            (_, Job::Search) => {}
        }
    }
}
