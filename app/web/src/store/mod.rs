//! What the page knows. Components read its signals and call its methods; only `events` and those
//! methods write.

mod benchmarking;
mod course;
mod drafts;
mod editing;
mod events;
mod history;
mod keeping;
mod opening;
mod outbox;
mod resuming;
mod revival;
mod showing;
mod speed;
mod study;
mod teaching;
mod unconfirmed;
mod views;

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use rollick_core::client::Client;
use rollick_core::message::{Command, Failure, Goal};
use rollick_core::metrics::{Alert, Hint, Stop};
use rollick_core::scene::Drawing;
use rollick_core::{Adapter, Environment, Error, Experiment, gallery, link};

pub(crate) use self::benchmarking::Benchmarking;
pub(crate) use self::course::{Course, Finished};
pub(crate) use self::drafts::Draft;
use self::editing::Undo;
pub(crate) use self::history::{Episodes, History};
use self::keeping::Keeper;
pub(crate) use self::keeping::Unkept;
use self::outbox::Outbox;
pub(crate) use self::showing::{Replaying, Showing};
use self::speed::Speedometer;
use self::study::Study;
pub(crate) use self::study::{News, Results, Row, Source, Spacing, Standing};
use self::unconfirmed::Change;
use self::views::Views;
use crate::address::Address;
use crate::shelf::Kept;
use crate::transport::Transport;

/// A fast GPU would finish before anyone saw it learn, so training is spread over this long.
const PACED_SECONDS: f64 = 20.0;
/// The same, where a person answers pairs: time for about a hundred.
const JUDGED_SECONDS: f64 = 300.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Phase {
    /// The engine is opening the GPU.
    Starting,
    /// `total` is 0 until the engine has counted its shaders.
    Compiling {
        done: u32,
        total: u32,
    },
    Ready,
    Failed(Failure),
    /// The engine cannot be reached, for this reason.
    Broken(String),
}

/// What the engine has said about the experiment since it was loaded.
#[derive(Default)]
pub(crate) struct Remarks {
    /// The ages of the checkpoints from before the first stop since the latest edit.
    sound_checkpoints: Option<Vec<u32>>,
    /// By run, as are the alerts.
    pub(crate) stops: BTreeMap<u32, Stop>,
    pub(crate) alerts: BTreeMap<u32, Alert>,
    pub(crate) hints: Vec<Hint>,
}

/// The experiment as the engine has it.
#[derive(Clone)]
pub(crate) struct Running {
    /// Counts the loads, so that a restart can be told from an edit.
    pub(crate) load: u32,
    /// The starting values with every edit: this repeats the run.
    pub(crate) record: Experiment,
    pub(crate) current: Experiment,
    /// The environment without its agents.
    pub(crate) world: Drawing,
    pub(crate) environment: Arc<Environment>,
}

/// An earlier run, kept to compare with.
pub(crate) struct Pinned {
    pub(crate) title: String,
    pub(crate) history: History,
}

#[derive(Clone, Copy)]
pub(crate) struct Store {
    pub(crate) phase: RwSignal<Phase>,
    pub(crate) adapter: RwSignal<Option<Adapter>>,
    /// The settings that the user wants. The engine follows once it can.
    pub(crate) experiment: RwSignal<Experiment>,
    pub(crate) running: RwSignal<Option<Running>>,
    pub(crate) training: RwSignal<bool>,
    pub(crate) full_speed: RwSignal<bool>,
    /// Its readers hear of new results a few times a second, however fast they come.
    pub(crate) history: RwSignal<History>,
    is_history_stale: StoredValue<bool>,
    pub(crate) speed: StoredValue<Speedometer>,
    pub(crate) pinned: RwSignal<Option<Pinned>>,
    pub(crate) remarks: RwSignal<Remarks>,
    /// The ages of the policies that can be replayed, in updates.
    pub(crate) checkpoints: RwSignal<Vec<u32>>,
    pub(crate) showing: RwSignal<Showing>,
    /// The run that the stage shows, of an experiment that has several.
    pub(crate) run: RwSignal<u32>,
    /// Why the user's latest request could not be met.
    pub(crate) refusal: RwSignal<Option<Error>>,
    /// Where training went on from, in steps, when the GPU was last lost.
    pub(crate) recovered_at: RwSignal<Option<u64>>,
    /// The experiment is not loaded until the user asks for training.
    pub(crate) is_held: RwSignal<bool>,
    /// What loads the experiment, while it is held or the engine is starting.
    pending: StoredValue<Option<Command>>,
    /// What the address says, until the experiment is changed.
    visited: RwSignal<Option<String>>,
    pub(crate) embed: RwSignal<Option<String>>,
    /// The kept run that was open last, until the user has another.
    pub(crate) resumable: RwSignal<Option<Kept>>,
    pub(crate) unkept: RwSignal<Option<Unkept>>,
    /// Its readers hear of each run that is kept.
    pub(crate) shelved: Trigger,
    pub(crate) benchmarking: RwSignal<Benchmarking>,
    pub(crate) course: RwSignal<Option<Course>>,
    pub(crate) finished: RwSignal<Option<Finished>>,
    pub(crate) study: Study,
    keeper: StoredValue<Keeper, LocalStorage>,
    outbox: StoredValue<Outbox, LocalStorage>,
    /// Counts what the user has asked to open. Only the latest takes the page.
    openings: StoredValue<u32>,
    undo: RwSignal<Undo>,
    drafts: RwSignal<Vec<Draft>>,
    unconfirmed: StoredValue<Vec<Change>>,
    /// What the panels held when Resume was pressed, and when the engine had the run.
    early_changes: StoredValue<Option<[Experiment; 2]>>,
    /// The panels follow the engine's edits: an experiment's own, or those still on their way at a refusal.
    follows_engine: StoredValue<bool>,
    views: StoredValue<Views, LocalStorage>,
    transport: StoredValue<Option<Transport>, LocalStorage>,
}

impl Store {
    /// Starts the engine, with nothing loaded.
    pub(crate) fn connect() -> Self {
        let experiment = RwSignal::new(gallery::first());
        let store = Self {
            phase: RwSignal::new(Phase::Starting),
            adapter: RwSignal::default(),
            experiment,
            running: RwSignal::default(),
            training: RwSignal::default(),
            full_speed: RwSignal::default(),
            is_history_stale: StoredValue::default(),
            speed: StoredValue::default(),
            pinned: RwSignal::default(),
            history: RwSignal::default(),
            remarks: RwSignal::default(),
            checkpoints: RwSignal::default(),
            showing: RwSignal::default(),
            run: RwSignal::default(),
            refusal: RwSignal::default(),
            recovered_at: RwSignal::default(),
            is_held: RwSignal::new(true),
            pending: StoredValue::default(),
            visited: RwSignal::new(Some(String::new())),
            embed: RwSignal::default(),
            resumable: RwSignal::default(),
            unkept: RwSignal::default(),
            shelved: Trigger::new(),
            benchmarking: RwSignal::default(),
            course: RwSignal::default(),
            finished: RwSignal::default(),
            study: Study::new(experiment),
            keeper: StoredValue::new_local(Keeper::default()),
            outbox: StoredValue::new_local(Outbox::default()),
            openings: StoredValue::default(),
            undo: RwSignal::default(),
            drafts: drafts::stored(),
            unconfirmed: StoredValue::default(),
            early_changes: StoredValue::default(),
            follows_engine: StoredValue::default(),
            views: StoredValue::new_local(Views::default()),
            transport: StoredValue::new_local(None),
        };
        let receive = move |message| match message {
            Ok(event) => store.receive(event),
            Err(cause) => store.halt(Phase::Broken(cause)),
        };
        match Transport::open("engine", receive) {
            Ok(transport) => store.transport.set_value(Some(transport)),
            Err(cause) => receive(Err(cause)),
        }
        store.offer_to_resume();
        store
    }

    /// The store that `App` provides.
    pub(crate) fn get() -> Self {
        expect_context()
    }

    /// The address that opens what the page has now.
    pub(crate) fn address(self) -> Address {
        let lesson = self.course.read().as_ref().map(|course| course.fragment.clone());
        let source = lesson.or_else(|| self.visited.get());
        let source =
            source.unwrap_or_else(|| link::fragment(&self.with_sweep(self.experiment.get())));
        Address { embed: self.embed.get(), source }
    }

    pub(crate) fn environment(self) -> Arc<Environment> {
        self.experiment.read().environment()
    }

    /// As `environment`, for views that should not be rebuilt at every edit.
    pub(crate) fn environment_memo(self) -> Memo<Arc<Environment>> {
        Memo::new_with_compare(
            move |_| self.environment(),
            |a, b| a.map(Arc::as_ptr) != b.map(Arc::as_ptr),
        )
    }

    /// The settings that the engine has now. They lack its teaching, so that no answer starts a view over.
    pub(crate) fn running_settings(self) -> Memo<Option<Experiment>> {
        Memo::new(move |_| {
            let current = self.running.read().as_ref()?.current.clone();
            Some(Experiment { teaching: Default::default(), ..current })
        })
    }

    /// The natural speed of what the engine is running.
    pub(crate) fn steps_per_second(self) -> f32 {
        self.running
            .read_untracked()
            .as_ref()
            .map_or(1.0, |running| running.environment.steps_per_second())
    }

    /// Whether the learner that the engine is running estimates values.
    pub(crate) fn has_values(self) -> bool {
        let running = self.running.read_untracked();
        running.as_ref().is_some_and(|running| !running.current.learner.kind.is_episodic())
    }

    /// The engine is gone for good.
    pub(crate) fn is_halted(self) -> bool {
        matches!(*self.phase.read(), Phase::Failed(_) | Phase::Broken(_))
    }

    /// Forgets what was learned, and starts from the present settings.
    pub(crate) fn restart(self) {
        self.note_change();
        self.load(self.experiment.get_untracked());
    }

    /// Whether a repeat would differ from a restart.
    pub(crate) fn can_repeat(self) -> bool {
        self.running.read().as_ref().is_some_and(|Running { record, .. }| {
            !record.edit.is_empty() || record.asks_a_person() && record.teaching.answers.is_some()
        })
    }

    /// Trains the run again from its starting values, with its edits and answers at the same updates.
    pub(crate) fn repeat(self) {
        if let Some(running) = self.running.get_untracked() {
            self.training.set(true);
            self.load(running.record);
        }
    }

    pub(crate) fn train(self) {
        let paced = self.experiment.with_untracked(|experiment| {
            let seconds = if experiment.asks_a_person() { JUDGED_SECONDS } else { PACED_SECONDS };
            experiment.steps as f64 / seconds
        });
        let pace = (!self.full_speed.get_untracked()).then_some(paced);
        self.training.set(!untrack(|| self.is_halted()));
        self.speed.set_value(Speedometer::default());
        self.stay();
        self.note_try();
        self.release();
        self.send(&Command::Train(Goal { until: None, endless: true, pace }));
    }

    fn resume(self) {
        if self.training.get_untracked() {
            self.train();
        }
    }

    pub(crate) fn pause(self) {
        self.training.set(false);
        self.send(&Command::Pause);
    }

    pub(crate) fn single_update(self) {
        self.training.set(false);
        self.stay();
        self.note_try();
        self.release();
        self.send(&Command::SingleUpdate);
    }

    pub(crate) fn set_full_speed(self, full_speed: bool) {
        self.full_speed.set(full_speed);
        self.resume();
    }

    /// Keeps the curves as they stand, in place of any that were pinned.
    pub(crate) fn pin(self) {
        let title = self.experiment.read_untracked().title();
        self.pinned.set(Some(Pinned { title, history: self.history.get_untracked() }));
    }

    /// Goes back to a checkpoint, paused, so that training can go on from there with other settings.
    /// What is left behind is pinned, unless something else is.
    pub(crate) fn branch(self, age: u32) {
        if self.pinned.read_untracked().is_none() {
            self.pin();
        }
        self.note_change();
        self.training.set(false);
        self.send(&Command::Rewind { updates: age });
    }

    fn is_listening(self) -> bool {
        matches!(*self.phase.read_untracked(), Phase::Compiling { .. } | Phase::Ready)
    }

    fn send(self, command: &Command) {
        if self.is_listening() && !self.is_held.get_untracked() {
            self.send_even_if_held(command);
        }
    }

    fn halt(self, phase: Phase) {
        // An engine that has failed also ends, which is no news.
        if !untrack(|| self.is_halted()) {
            self.phase.set(phase);
        }
        self.training.set(false);
        self.drive_study(Client::disconnect);
        self.abandon_requests();
    }
}
