//! Loads an experiment, and starts and pauses its training.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Goal};

use super::{Engine, Session};
use crate::reactive::Emitter;

/// A fast GPU would finish before anyone saw it learn, so training is spread over this long.
const PACED_SECONDS: f64 = 20.0;
/// Where a person answers pairs, training is spread over the time that about a hundred take.
const JUDGED_SECONDS: f64 = 300.0;

#[derive(Clone, Copy)]
pub(crate) struct Training {
    is_on: RwSignal<bool>,
    is_full_speed: RwSignal<bool>,
    /// The experiment that is still to be loaded, while it is held or the engine is starting.
    pending: StoredValue<Option<Experiment>>,
    starts: Emitter<()>,
    experiment: ReadSignal<Experiment>,
    engine: Engine,
    session: Session,
}
context!(Training);

impl Training {
    pub(super) fn new(experiment: ReadSignal<Experiment>) -> Self {
        let (is_on, is_full_speed, pending) = Default::default();
        let (starts, engine, session) = (Emitter::new(), Engine::get(), Session::get());
        let training = Self { is_on, is_full_speed, pending, starts, experiment, engine, session };
        engine.on_halt(move || is_on.set(false));
        // `Paused` is ignored, since it answers an earlier Pause and must not undo a later Train.
        session.on_event(move |event| match event {
            Event::Ready(_) => {
                training.release();
                training.resume();
            }
            Event::DeviceLost { .. } => training.resume(),
            Event::Finished(_) => is_on.set(false),
            _ => {}
        });
        training
    }

    /// The listener is called whenever training is asked for, even one update of it.
    pub(crate) fn on_start(self, listener: impl Fn() + 'static) {
        self.starts.listen(move |()| listener());
    }

    pub(crate) fn is_on(self) -> bool {
        self.is_on.get()
    }

    pub(crate) fn is_full_speed(self) -> bool {
        self.is_full_speed.get()
    }

    pub(crate) fn set_full_speed(self, is_full_speed: bool) {
        self.is_full_speed.set(is_full_speed);
        self.resume();
    }

    pub(crate) fn start(self) {
        if self.experiment.read_untracked().environment().external.is_some() {
            return self.is_on.set(false);
        }
        let paced = self.experiment.with_untracked(|experiment| {
            let seconds = if experiment.asks_a_person() { JUDGED_SECONDS } else { PACED_SECONDS };
            experiment.steps as f64 / seconds
        });
        let pace = (!self.is_full_speed.get_untracked()).then_some(paced);
        self.is_on.set(!untrack(|| self.engine.is_halted()));
        self.ask_for(Command::Train(Goal { until: None, endless: true, pace }));
    }

    /// Training starts once the experiment or the run that is on its way has been loaded.
    pub(crate) fn start_when_loaded(self) {
        self.is_on.set(true);
    }

    pub(crate) fn single_update(self) {
        self.is_on.set(false);
        self.ask_for(Command::SingleUpdate);
    }

    pub(crate) fn pause(self) {
        self.is_on.set(false);
        self.session.send(Command::Pause);
    }

    /// Returns whether training was under way.
    pub(crate) fn interrupt(self) -> bool {
        let was_on = self.is_on.get_untracked();
        if was_on {
            self.pause();
        }
        was_on
    }

    pub(super) fn rewind(self, updates: u32) {
        self.is_on.set(false);
        self.session.send(Command::Rewind { updates });
    }

    /// Asks again for training that is under way, after a load or a change of pace.
    pub(super) fn resume(self) {
        if self.is_on.get_untracked() {
            self.start();
        }
    }

    /// Training that is under way goes on from the start.
    pub(super) fn load(self, experiment: Experiment) {
        if self.engine.lacks_log(&experiment.data) {
            self.session.hold();
        }
        self.pending.set_value(Some(experiment));
        self.release();
        self.resume();
    }

    /// The experiment is loaded only once the user asks for training.
    pub(super) fn hold(self, experiment: Experiment) {
        self.pause();
        self.pending.set_value(Some(experiment));
        self.session.hold();
    }

    pub(super) fn pending(self) -> Option<Experiment> {
        self.pending.get_value()
    }

    /// The engine has opened a run, which takes the place of any experiment that was to be loaded.
    pub(super) fn drop_pending(self) {
        self.pending.set_value(None);
        self.session.release();
    }

    fn ask_for(self, training: Command) {
        self.starts.emit(());
        self.release();
        self.session.send(training);
    }

    /// Loads the pending experiment, if there is one and the engine listens. One that lacks its log stays held.
    fn release(self) {
        if self.pending.read_value().as_ref().is_some_and(|it| self.engine.lacks_log(&it.data)) {
            return;
        }
        self.session.release();
        let pending = self.pending.write_value().take_if(|_| self.engine.is_listening());
        pending.into_iter().for_each(|experiment| self.engine.load(experiment));
    }
}
