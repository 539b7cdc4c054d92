//! What the page knows. Components read its signals and call its methods; only `events` and those
//! methods write.

mod editing;
mod events;
mod history;
mod views;

use std::sync::Arc;

use leptos::prelude::*;
use rollick_core::gallery::Example;
use rollick_core::message::{Adapter, Command, Failure, Goal, View, Viewed};
use rollick_core::metrics::{Alert, EpisodeId, Hint, Progress, Stop};
use rollick_core::scene::Drawing;
use rollick_core::{Environment, Error, Experiment};

use self::editing::Undo;
pub(crate) use self::history::{Episodes, History};
use self::views::Views;
use crate::transport::Transport;

const FIRST_EXAMPLE: &str = "racer-laps";

/// A fast GPU would finish before anyone saw it learn, so training is spread over this long.
const PACED_SECONDS: f64 = 20.0;

/// The run that the page shows, of an experiment that has several.
const SHOWN_RUN: u32 = 0;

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
    pub(crate) refusal: Option<Error>,
    pub(crate) stop: Option<Stop>,
    pub(crate) alert: Option<Alert>,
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
}

impl Running {
    pub(crate) fn environment(&self) -> Arc<Environment> {
        Environment::find(&self.current.env.id).expect("experiments are checked")
    }
}

/// An evaluation episode, played by the policy of some age.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Replaying {
    pub(crate) start: EpisodeId,
    /// In updates.
    pub(crate) age: u32,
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
    pub(crate) progress: RwSignal<Option<Progress>>,
    pub(crate) history: RwSignal<History>,
    pub(crate) remarks: RwSignal<Remarks>,
    /// The ages of the policies that can be replayed, in updates.
    pub(crate) checkpoints: RwSignal<Vec<u32>>,
    /// What the stage shows in place of the swarm.
    pub(crate) replaying: RwSignal<Option<Replaying>>,
    undo: RwSignal<Undo>,
    /// The engine is making an experiment's own edits, which the panels then follow.
    is_repeating: StoredValue<bool>,
    views: StoredValue<Views, LocalStorage>,
    transport: StoredValue<Option<Transport>, LocalStorage>,
}

impl Store {
    /// Starts the engine.
    pub(crate) fn connect() -> Self {
        let first = Example::find(FIRST_EXAMPLE).and_then(|example| example.experiment(&[]).ok());
        let store = Self {
            phase: RwSignal::new(Phase::Starting),
            adapter: RwSignal::default(),
            experiment: RwSignal::new(first.expect("examples are tested")),
            running: RwSignal::default(),
            training: RwSignal::default(),
            full_speed: RwSignal::default(),
            progress: RwSignal::default(),
            history: RwSignal::default(),
            remarks: RwSignal::default(),
            checkpoints: RwSignal::default(),
            replaying: RwSignal::default(),
            undo: RwSignal::default(),
            is_repeating: StoredValue::default(),
            views: StoredValue::new_local(Views::default()),
            transport: StoredValue::new_local(None),
        };
        let on_broken = move |cause| store.halt(Phase::Broken(cause));
        match Transport::open(move |event| store.apply(event), on_broken) {
            Ok(transport) => store.transport.set_value(Some(transport)),
            Err(cause) => on_broken(cause),
        }
        store
    }

    /// The store that `App` provides.
    pub(crate) fn get() -> Self {
        expect_context()
    }

    pub(crate) fn environment(self) -> Arc<Environment> {
        Environment::find(&self.experiment.read().env.id).expect("experiments are checked")
    }

    /// As `environment`, for views that should not be rebuilt at every edit.
    pub(crate) fn environment_memo(self) -> Memo<Arc<Environment>> {
        Memo::new_with_compare(
            move |_| self.environment(),
            |a, b| a.map(Arc::as_ptr) != b.map(Arc::as_ptr),
        )
    }

    /// The natural speed of what the engine is running.
    pub(crate) fn steps_per_second(self) -> f32 {
        self.running
            .read_untracked()
            .as_ref()
            .map_or(1.0, |running| running.environment().steps_per_second())
    }

    /// The engine is gone for good.
    pub(crate) fn is_halted(self) -> bool {
        matches!(*self.phase.read(), Phase::Failed(_) | Phase::Broken(_))
    }

    /// Forgets what was learned, and starts from the present settings.
    pub(crate) fn restart(self) {
        self.load(self.experiment.get_untracked());
    }

    /// Trains the run again from its starting values, with its edits at the same updates.
    pub(crate) fn repeat(self) {
        if let Some(running) = self.running.get_untracked() {
            self.training.set(true);
            self.load(running.record);
        }
    }

    /// Training that is under way goes on from the start.
    fn load(self, experiment: Experiment) {
        self.is_repeating.set_value(!experiment.edit.is_empty());
        self.experiment.set(Experiment { edit: Vec::new(), ..experiment.clone() });
        if self.is_listening() {
            self.phase.set(Phase::Compiling { done: 0, total: 0 });
            self.send(&Command::Load(Box::new(experiment)));
            self.resume();
        }
    }

    pub(crate) fn train(self) {
        let paced = self.experiment.read_untracked().steps as f64 / PACED_SECONDS;
        let pace = (!self.full_speed.get_untracked()).then_some(paced);
        self.training.set(true);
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
        self.send(&Command::SingleUpdate);
    }

    pub(crate) fn set_full_speed(self, full_speed: bool) {
        self.full_speed.set(full_speed);
        self.resume();
    }

    /// Goes back to a checkpoint, paused, so that training can go on from there with other settings.
    pub(crate) fn branch(self, age: u32) {
        self.training.set(false);
        self.send(&Command::Rewind { updates: age });
    }

    /// Shows an evaluation episode under the policy that played it, or the next that is still kept.
    pub(crate) fn replay(self, start: EpisodeId) {
        let kept = self.checkpoints.read_untracked();
        let age = kept.iter().find(|age| **age >= start.updates).or(kept.last());
        self.replaying.set(age.map(|&age| Replaying { start, age }));
    }

    /// Asks for a view of the loaded experiment. `on_viewed` is dropped uncalled if the engine
    /// refuses, and may outlive the component that asked.
    pub(crate) fn view(self, view: View, on_viewed: impl FnOnce(Viewed) + 'static) {
        let id = self.views.write_value().expect(on_viewed);
        self.send(&Command::View { id, run: SHOWN_RUN, view });
    }

    fn is_listening(self) -> bool {
        matches!(*self.phase.read_untracked(), Phase::Compiling { .. } | Phase::Ready)
    }

    fn send(self, command: &Command) {
        if let Some(transport) = self.transport.read_value().as_ref()
            && self.is_listening()
        {
            transport.send(command);
        }
    }

    fn halt(self, phase: Phase) {
        self.phase.set(phase);
        self.training.set(false);
    }
}
