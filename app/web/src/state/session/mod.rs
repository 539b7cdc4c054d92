//! What the engine has said about the experiment that it has loaded.

mod history;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures::channel::oneshot;
use leptos::prelude::*;
use rollick_core::message::{Command, Event, View, Viewed};
use rollick_core::metrics::{Alert, EpisodeId, Hint, Stop};
use rollick_core::scene::Drawing;
use rollick_core::{Environment, Experiment, Result};

pub(crate) use self::history::{Episodes, History};
use super::{Engine, halted};
use crate::reactive::Throttle;

const REDRAW: Duration = Duration::from_millis(120);

/// The experiment as the engine has it.
#[derive(Clone)]
pub(crate) struct Running {
    /// It counts the loads, so that a restart can be told from an edit.
    pub(crate) load: u32,
    /// The starting values with every edit, which repeat the run.
    pub(crate) record: Experiment,
    pub(crate) current: Experiment,
    /// The environment without its agents.
    pub(crate) world: Drawing,
    pub(crate) environment: Arc<Environment>,
}

/// Stops and alerts are by run.
#[derive(Default)]
pub(crate) struct Diagnostics {
    pub(crate) stops: BTreeMap<u32, Stop>,
    pub(crate) alerts: BTreeMap<u32, Alert>,
    pub(crate) hints: Vec<Hint>,
}

#[derive(Clone, Copy)]
pub(crate) struct Session {
    pub(crate) running: ReadSignal<Option<Running>>,
    /// The settings that the engine has now. They lack its teaching, so that no answer restarts a view.
    pub(crate) settings: Memo<Option<Experiment>>,
    /// Its readers hear of new results a few times a second, however fast they come.
    pub(crate) history: ReadSignal<History>,
    pub(crate) diagnostics: ReadSignal<Diagnostics>,
    /// The ages of the policies that can be replayed, in updates.
    pub(crate) checkpoints: ReadSignal<Vec<u32>>,
    /// The run that is viewed, of an experiment that has several.
    pub(crate) run: RwSignal<u32>,
    /// The panels' experiment is not loaded until the user asks for training. Whatever the engine still
    /// has is neither heard nor spoken to.
    pub(crate) is_held: ReadSignal<bool>,
    set_running: WriteSignal<Option<Running>>,
    set_history: WriteSignal<History>,
    set_diagnostics: WriteSignal<Diagnostics>,
    set_checkpoints: WriteSignal<Vec<u32>>,
    set_held: WriteSignal<bool>,
    redraw: Throttle,
    engine: Engine,
}
context!(Session);

impl Session {
    pub(super) fn new() -> Self {
        let (running, set_running) = signal(None::<Running>);
        let (history, set_history) = signal(History::default());
        let (diagnostics, set_diagnostics) = signal(Diagnostics::default());
        let ((checkpoints, set_checkpoints), (is_held, set_held)) = (signal(vec![]), signal(true));
        let settings = Memo::new(move |_| {
            let current = running.read().as_ref()?.current.clone();
            Some(Experiment { teaching: Default::default(), ..current })
        });
        let session = Self {
            running,
            settings,
            history,
            diagnostics,
            checkpoints,
            run: RwSignal::default(),
            is_held,
            set_running,
            set_history,
            set_diagnostics,
            set_checkpoints,
            set_held,
            redraw: Throttle::default(),
            engine: Engine::get(),
        };
        session.on_event(move |event| session.apply(event));
        session
    }

    /// The listener hears of each event after the session has taken it in.
    pub(crate) fn on_event(self, listener: impl Fn(&Event) + 'static) {
        self.engine.on_event(move |event| {
            if !self.is_held.get_untracked() {
                listener(event);
            }
        });
    }

    pub(crate) fn is_loaded(self) -> bool {
        self.running.read().is_some()
    }

    pub(crate) fn steps(self) -> u64 {
        self.history.read().now.steps
    }

    /// The environment that is loaded. It stays the same for as long as any view of the stage lasts.
    pub(crate) fn environment(self) -> Option<Arc<Environment>> {
        Some(self.running.read_untracked().as_ref()?.environment.clone())
    }

    /// The natural speed of the environment that is loaded.
    pub(crate) fn steps_per_second(self) -> f32 {
        self.environment().map_or(1.0, |environment| environment.steps_per_second())
    }

    /// Whether the learner that is loaded estimates values.
    pub(crate) fn has_values(self) -> bool {
        let running = self.running.read_untracked();
        running.as_ref().is_some_and(|running| running.current.learner.kind.learns_values())
    }

    /// A typical episode of the viewed run's latest evaluation.
    pub(crate) fn typical_episode(self) -> Option<EpisodeId> {
        Some(self.history.read().latest(self.run.get())?.typical.id)
    }

    /// The checkpoint of this age, or else the next that is still kept.
    pub(crate) fn nearest_checkpoint(self, age: u32) -> Option<u32> {
        let kept = self.checkpoints.read_untracked();
        kept.iter().find(|kept| **kept >= age).or(kept.last()).copied()
    }

    /// Asks for a view of the viewed run. `on_viewed` may outlive the component that asked.
    pub(crate) fn view(self, view: View, on_viewed: impl FnOnce(Viewed) + 'static) {
        if self.is_reachable() {
            self.engine.view(self.run.get_untracked(), view, on_viewed);
        }
    }

    /// Waits for a view of the viewed run. One that the engine refuses is an error.
    pub(crate) async fn viewed(self, view: View) -> Result<Viewed> {
        let (sender, viewed) = oneshot::channel();
        self.view(view, |viewed| drop(sender.send(viewed)));
        match viewed.await.map_err(|_| halted())? {
            Viewed::Refused(error) => Err(error),
            viewed => Ok(viewed),
        }
    }

    pub(super) fn send(self, command: Command) {
        if self.is_reachable() {
            self.engine.send(command);
        }
    }

    fn is_reachable(self) -> bool {
        self.engine.is_listening() && !self.is_held.get_untracked()
    }

    pub(super) fn hold(self) {
        self.set_held.set(true);
        self.set_running.set(None);
        self.clear();
    }

    pub(super) fn release(self) {
        self.set_held.set(false);
    }

    fn clear(self) {
        self.set_history.set(History::default());
        self.set_diagnostics.set(Diagnostics::default());
        self.set_checkpoints.set(Vec::new());
    }

    fn apply(self, event: &Event) {
        let diagnostics = || self.set_diagnostics.write();
        match event {
            Event::Loaded { experiment, world, .. } => {
                let load = self.running.read().as_ref().map_or(0, |running| running.load + 1);
                let (record, current) = (*experiment.clone(), at_outset(experiment));
                let (world, environment) = (world.clone(), current.environment());
                self.clear();
                self.run.update(|run| *run = (*run).min(current.seeds - 1));
                self.set_running.set(Some(Running { load, record, current, world, environment }));
            }
            Event::Restored { edits_made, current, metrics, evaluations, .. } => {
                if let Some(running) = self.set_running.write().as_mut() {
                    let edits = running.record.edit[..*edits_made].iter().map(|edit| edit.update);
                    self.set_history.set(History::restored(metrics, edits.collect(), evaluations));
                    running.current = *current.clone();
                }
            }
            Event::Edited { update, experiment, current, world } => {
                if experiment.edit.iter().any(|edit| edit.update == *update) {
                    self.set_history.write().add_edit(*update);
                }
                self.follow(experiment, current, world);
            }
            Event::Rewound { updates, experiment, current, world } => {
                self.set_history.write().forget_after(*updates);
                self.set_diagnostics.set(Diagnostics::default());
                self.follow(experiment, current, world);
            }
            Event::Renamed(rename) => self.set_history.write().rename(rename),
            Event::Checkpoints(ages) => self.set_checkpoints.set(ages.clone()),
            Event::Progress(progress) => self.chart(|history| history.add(&progress.into())),
            Event::Evaluated(results) => self.chart(|history| history.add_evaluation(results)),
            Event::Hints(hints) => diagnostics().hints = hints.clone(),
            Event::Alert { run, alert: Some(alert) } => {
                diagnostics().alerts.insert(*run, alert.clone());
            }
            Event::Alert { run, alert: None } => drop(diagnostics().alerts.remove(run)),
            Event::Stopped { run, stop } => drop(diagnostics().stops.insert(*run, stop.clone())),
            _ => {}
        }
    }

    /// The same load goes on under other settings.
    fn follow(self, record: &Experiment, current: &Experiment, world: &Drawing) {
        if let Some(running) = self.set_running.write().as_mut() {
            (running.record, running.current) = (record.clone(), current.clone());
            running.world = world.clone();
        }
    }

    fn chart(self, change: impl FnOnce(&mut History)) {
        self.set_history.update_untracked(change);
        self.redraw.notify(self.set_history, REDRAW);
    }
}

/// A record's starting values, with every answer that it comes to.
pub(super) fn at_outset(record: &Experiment) -> Experiment {
    Experiment { edit: Vec::new(), teaching: record.teaching.folded(), ..record.clone() }
}
