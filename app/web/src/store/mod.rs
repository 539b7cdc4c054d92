//! What the page knows. Components read its signals and call its methods; only `events` and those
//! methods write.

mod events;
mod history;
mod views;

use std::sync::Arc;

use leptos::prelude::*;
use rollick_core::message::{Adapter, Command, Failure, Goal, View, Viewed};
use rollick_core::metrics::{Alert, Hint, Progress, Stop};
use rollick_core::scene::Drawing;
use rollick_core::{Environment, Error, Experiment};

pub(crate) use self::history::{Episodes, History};
use self::views::Views;
use crate::transport::Transport;

const FIRST_ENVIRONMENT: &str = "cartpole";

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

#[derive(Clone, Copy)]
pub(crate) struct Store {
    pub(crate) phase: RwSignal<Phase>,
    pub(crate) adapter: RwSignal<Option<Adapter>>,
    /// The settings that hold now, or will once they are compiled.
    pub(crate) experiment: RwSignal<Experiment>,
    /// The environment without its agents. `None` until the experiment is loaded.
    pub(crate) world: RwSignal<Option<Drawing>>,
    /// What the user last asked for. The engine follows once it can.
    pub(crate) training: RwSignal<bool>,
    pub(crate) full_speed: RwSignal<bool>,
    pub(crate) progress: RwSignal<Option<Progress>>,
    pub(crate) history: RwSignal<History>,
    pub(crate) remarks: RwSignal<Remarks>,
    /// Loads that are not yet answered. Until they are, events concern an experiment that is gone.
    pending_loads: StoredValue<u32>,
    views: StoredValue<Views, LocalStorage>,
    transport: StoredValue<Option<Transport>, LocalStorage>,
}

impl Store {
    /// Starts the engine.
    pub(crate) fn connect() -> Self {
        let first = Experiment::preset(FIRST_ENVIRONMENT, &[]).expect("presets are tested");
        let store = Self {
            phase: RwSignal::new(Phase::Starting),
            adapter: RwSignal::default(),
            experiment: RwSignal::new(first),
            world: RwSignal::default(),
            training: RwSignal::default(),
            full_speed: RwSignal::default(),
            progress: RwSignal::default(),
            history: RwSignal::default(),
            remarks: RwSignal::default(),
            pending_loads: StoredValue::default(),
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

    /// The engine is gone for good.
    pub(crate) fn is_halted(self) -> bool {
        matches!(*self.phase.read(), Phase::Failed(_) | Phase::Broken(_))
    }

    /// Starts over with an environment's preset.
    pub(crate) fn choose_environment(self, id: &str) {
        match Experiment::preset(id, &[]) {
            Ok(experiment) => self.experiment.set(experiment),
            Err(error) => return self.remarks.write().refusal = Some(error),
        }
        self.training.set(false);
        self.restart();
    }

    /// Forgets what was learned. Training that is under way goes on from the start.
    pub(crate) fn restart(self) {
        if !self.is_listening() {
            return;
        }
        self.phase.set(Phase::Compiling { done: 0, total: 0 });
        self.world.set(None);
        self.forget_training();
        *self.pending_loads.write_value() += 1;
        self.send(&Command::Load(Box::new(self.experiment.get_untracked())));
        if self.training.get_untracked() {
            self.train();
        }
    }

    pub(crate) fn train(self) {
        let paced = self.experiment.read_untracked().steps as f64 / PACED_SECONDS;
        let pace = (!self.full_speed.get_untracked()).then_some(paced);
        self.training.set(true);
        self.send(&Command::Train(Goal { until: None, endless: true, pace }));
    }

    pub(crate) fn pause(self) {
        self.training.set(false);
        self.send(&Command::Pause);
    }

    pub(crate) fn set_full_speed(self, full_speed: bool) {
        self.full_speed.set(full_speed);
        if self.training.get_untracked() {
            self.train();
        }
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

    fn forget_training(self) {
        self.progress.set(None);
        self.history.set(History::default());
        self.remarks.set(Remarks::default());
    }

    fn halt(self, phase: Phase) {
        self.phase.set(phase);
        self.training.set(false);
    }
}
