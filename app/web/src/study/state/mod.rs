//! The user's sweep and search. The engine holds one sweep at a time, so they take turns.

mod draft;
mod form;
mod pace;
mod results;
mod sweep;

use leptos::prelude::*;
use rollick_core::client::{Activity, Client, Job, Report, SearchProgress};
use rollick_core::message::SweepEvent;
use rollick_core::search::Search;
use rollick_core::{Error, Experiment};

pub(super) use self::draft::{Row, Spacing};
pub(crate) use self::form::{News, SweepForm};
pub(super) use self::pace::{Pace, Source};
pub(super) use self::results::{Results, Standing};
use self::sweep::Sweep;
use crate::browser::Place;
use crate::browser::shelf::{Entry, Label};
use crate::reactive::Emitter;
use crate::state::{Engine, Library, Training};

/// What the user has asked to open in place of the present run.
#[derive(Clone)]
pub(crate) enum Request {
    /// The settings that the sweep began from.
    Settings(Box<Experiment>),
    /// The variant with this label, of which this run is to be viewed.
    Variant { run: u32, seed: u32, label: String },
}

#[derive(Clone, Copy)]
pub(crate) struct Study {
    pub(crate) activity: Memo<Activity>,
    pub(super) job: Memo<Job>,
    /// Why the latest job could not go on.
    pub(super) fault: RwSignal<Option<Error>>,
    /// Its readers hear when the results become another job's.
    pub(super) renewed: Trigger,
    pub(super) sweep: Sweep,
    pub(super) pace: Pace,
    /// Only `drive` changes the client, so that its commands are always sent.
    client: RwSignal<Client>,
    search_entry: StoredValue<Entry, LocalStorage>,
    requests: Emitter<Request>,
    form: SweepForm,
    library: Library,
    engine: Engine,
    training: Training,
}
context!(Study);

impl Study {
    pub(crate) fn new() -> Self {
        let (client, fault) =
            (RwSignal::new(Client::default().with_saves(true)), RwSignal::new(None));
        let study = Self {
            activity: Memo::new(move |_| client.read().activity()),
            job: Memo::new(move |_| client.read().job()),
            fault,
            renewed: Trigger::new(),
            sweep: Sweep::new(fault),
            pace: Pace::new(),
            client,
            search_entry: StoredValue::default(),
            requests: Emitter::new(),
            form: SweepForm::get(),
            library: Library::get(),
            engine: Engine::get(),
            training: Training::get(),
        };
        study.engine.on_sweep_event(move |event| study.receive(event));
        study.engine.on_halt(move || study.drive(Client::disconnect));
        study
    }

    pub(crate) fn on_request(self, listener: impl Fn(Request) + 'static) {
        self.requests.listen(listener);
    }

    pub(crate) fn is_busy(self) -> bool {
        self.activity.get() != Activity::Idle
    }

    /// The share of its steps that the job under way has taken.
    pub(crate) fn share_done(self) -> Option<f64> {
        let [steps, total] =
            self.is_busy().then(|| self.steps(self.job.get()))?.unwrap_or_default();
        Some(steps as f64 / total.max(1) as f64)
    }

    /// Where the latest job's results are.
    pub(crate) fn place(self) -> Place {
        if self.job.get() == Job::Search { Place::Search } else { Place::Sweep }
    }

    /// The entries of the sweep and the search that are open.
    pub(crate) fn entries(self) -> [Entry; 2] {
        [self.sweep.entry(), self.search_entry.get_value()]
    }

    /// Keeps the file of a job that is under way.
    pub(crate) fn save(self) {
        self.drive(Client::save);
    }

    /// The engine has opened the file of a sweep or a search. Returns the settings that the page should take.
    pub(crate) fn adopt(
        self,
        experiment: Experiment,
        batches: u32,
        kept: Option<(Entry, Label)>,
    ) -> Experiment {
        let (entry, state) = kept.map(|(entry, label)| (entry, label.search)).unzip();
        entry.iter().for_each(Entry::note_open);
        self.library.changed.notify();
        let restored = state.flatten().map(|state| Search::restore(&experiment, state)).transpose();
        // The latest sweep of a search that cannot be restored is still worth showing.
        self.fault.set(restored.as_ref().err().cloned());
        let search = restored.ok().flatten();
        let start = search.as_ref().map(|search| search.start().clone());
        self.drive(|client| client.adopt(experiment.clone(), batches, search));
        match start {
            Some(_) => self.search_entry.set_value(entry.unwrap_or_default()),
            None => self.sweep.begin(&self.client.read_untracked(), entry),
        }
        self.renewed.notify();
        start.unwrap_or(experiment)
    }

    /// The steps that a job has taken, and takes in all.
    pub(super) fn steps(self, job: Job) -> Option<[u64; 2]> {
        match job {
            Job::Sweep => self.sweep.results.read().as_ref().map(|results| results.steps),
            Job::Search => self.with_search(SearchProgress::steps),
        }
    }

    pub(super) fn with_search<T>(self, read: impl FnOnce(&SearchProgress) -> T) -> Option<T> {
        self.client.read().search().map(read)
    }

    /// Whether a job can begin or go on.
    pub(super) fn can_start(self) -> bool {
        self.engine.adapter.read().is_some() && !self.engine.is_halted() && !self.is_busy()
    }

    pub(super) fn start_sweep(self) {
        if let Ok(experiment) = self.form.planned.get_untracked() {
            self.train(|| self.drive(|client| client.load_sweep(experiment)));
        }
    }

    pub(super) fn start_search(self, search: Search) {
        self.search_entry.set_value(Entry::default());
        self.train(|| self.fault.set(self.drive(|client| client.load_search(search)).err()));
    }

    pub(super) fn stop(self) {
        self.drive(Client::stop);
    }

    pub(super) fn resume(self, job: Job) {
        self.train(|| self.turn_to(job));
    }

    /// Puts the settings that a sweep began from back in the panels and the form.
    pub(super) fn restore_settings(self, swept: Experiment) {
        self.requests.emit(Request::Settings(swept.into()));
    }

    /// The sweep cannot be reached while a search has its place in the engine.
    pub(super) fn can_replay(self) -> bool {
        !self.engine.is_halted() && (self.job.get() == Job::Sweep || !self.is_busy())
    }

    /// Loads a variant's runs in place of the present one, with a typical one on the stage.
    pub(super) fn replay(self, variant: usize) {
        let request = self.sweep.results.read_untracked().as_ref().and_then(|results| {
            let (run, label) = (results.typical(variant)?, results.labels[variant].clone());
            Some(Request::Variant { run: run.run, seed: run.outcome.seed, label })
        });
        let Some(request) = request else { return };
        if untrack(|| self.can_replay()) {
            self.turn_to(Job::Sweep);
            self.requests.emit(request);
        }
    }

    /// Lets `act` change the client, and sends the commands that come of it.
    fn drive<T>(self, act: impl FnOnce(&mut Client) -> T) -> T {
        let result = act(&mut self.client.write());
        let commands = self.client.write_untracked().take_commands();
        commands.into_iter().for_each(|command| self.engine.send(command));
        result
    }

    /// Has the engine take up the job's sweep again, unless it still holds it.
    fn turn_to(self, job: Job) {
        let turned = self.drive(|client| {
            match (job, self.sweep.file()) {
                _ if client.holds(job) => {}
                (Job::Search, _) => return client.reload_search(),
                (Job::Sweep, Some(file)) => client.open_sweep(file.to_vec()),
                (Job::Sweep, None) => {}
            }
            Ok(())
        });
        self.fault.set(turned.err());
    }

    /// Trains the job that `load` picks. The loaded run pauses, since a sweep gets only the time that it leaves.
    fn train(self, load: impl FnOnce()) {
        self.training.interrupt();
        self.fault.set(None);
        self.pace.begin();
        self.form.note_start();
        load();
        self.drive(|client| client.train(None));
    }

    fn receive(self, event: SweepEvent) {
        let Some(report) = self.drive(|client| client.receive(event)) else { return };
        match report {
            Report::Opened { .. } => {
                self.client.read().experiment().inspect(|sweep| self.pace.follow(sweep));
            }
            Report::Progress { steps, .. }
                if self.activity.get() == Activity::Training && !self.training.is_on() =>
            {
                self.pace.note(steps)
            }
            _ => {}
        }
        match (report, self.job.get()) {
            // A file that was on its way when the device was lost is opened with nobody waiting for it.
            (Report::Foreign { experiment, batches }, _) => {
                drop(self.adopt(*experiment, batches, None))
            }
            (Report::Refused(error) | Report::Failed(error), _) => self.fault.set(Some(error)),
            (Report::Opened { is_new: true }, Job::Sweep) => {
                self.sweep.begin(&self.client.read(), None);
                self.renewed.notify();
            }
            (report, Job::Sweep) => self.sweep.receive(report, self.client.read().is_finished()),
            (Report::Saved { label, file, .. }, Job::Search) if label.steps > 0 => {
                self.library.put(&self.search_entry.get_value(), label, file.into_vec().into())
            }
            (_, Job::Search) => {}
        }
    }
}
