//! Turns the engine's events into changes of the store.

use leptos::prelude::*;
use rollick_core::message::Event;
use rollick_core::metrics::{Evaluations, Progress};
use rollick_core::scene::Drawing;
use rollick_core::{Error, Experiment};

use super::{Episodes, History, Phase, Remarks, Running, SHOWN_RUN, Store};

impl Store {
    pub(super) fn apply(self, event: Event) {
        match event {
            Event::Ready(adapter) => {
                self.adapter.set(Some(adapter));
                self.phase.set(Phase::Ready);
                self.restart();
            }
            Event::Failed(failure) => self.halt(Phase::Failed(failure)),
            Event::Compiling { done, total } if done == total => self.phase.set(Phase::Ready),
            Event::Compiling { done, total } => self.phase.set(Phase::Compiling { done, total }),
            Event::Loaded { experiment, world, .. } => {
                let load =
                    self.running.read_untracked().as_ref().map_or(0, |running| running.load + 1);
                let current = Experiment { edit: Vec::new(), ..*experiment.clone() };
                self.forget_training();
                self.running.set(Some(Running { load, record: *experiment, current, world }));
            }
            Event::Edited { update, experiment, current, world } => {
                if self.is_repeating.get_value() {
                    self.experiment.set(*current.clone());
                }
                if experiment.edit.iter().any(|edit| edit.update == update) {
                    self.history.write().edits.push(u64::from(update) * current.steps_per_update());
                }
                self.follow(*experiment, *current, world);
            }
            Event::Rewound { updates, experiment, current, world } => {
                self.history.write().forget_after(u64::from(updates) * current.steps_per_update());
                self.progress.set(None);
                self.remarks.set(Remarks::default());
                self.replaying.set(None);
                self.experiment.set(*current.clone());
                self.follow(*experiment, *current, world);
            }
            Event::Refused(error) => self.refuse(error),
            Event::Viewed { id, viewed } => {
                let on_viewed = self.views.write_value().take(id);
                if let Some(on_viewed) = on_viewed {
                    on_viewed(viewed);
                }
            }
            Event::Checkpoints(ages) => self.checkpoints.set(ages),
            Event::Progress(progress) => self.record_progress(progress),
            Event::Evaluated(evaluations) => self.record_evaluations(&evaluations),
            Event::Finished(_) => self.training.set(false),
            Event::Hint(hint) => self.remarks.write().hints.push(hint),
            Event::Alert { run: SHOWN_RUN, alert } => self.remarks.write().alert = alert,
            Event::Stopped { run: SHOWN_RUN, stop } => self.remarks.write().stop = Some(stop),
            // This answers an earlier Pause, and must not undo a later Train.
            Event::Paused => {}
            Event::Alert { .. } | Event::Stopped { .. } => {}
        }
    }

    fn forget_training(self) {
        self.progress.set(None);
        self.history.set(History::default());
        self.remarks.set(Remarks::default());
        self.checkpoints.set(Vec::new());
        self.replaying.set(None);
    }

    /// The same load goes on under other settings.
    fn follow(self, record: Experiment, current: Experiment, world: Drawing) {
        if let Some(running) = self.running.write().as_mut() {
            *running = Running { load: running.load, record, current, world };
        }
    }

    /// The engine goes on with what it had, so the panels go back to that.
    fn refuse(self, error: Error) {
        if let Some(running) = self.running.get_untracked() {
            self.experiment.set(running.current);
        }
        self.phase.set(Phase::Ready);
        self.remarks.write().refusal = Some(error);
    }

    fn record_progress(self, progress: Progress) {
        if let Some(metrics) = shown(&progress.runs) {
            let mut history = self.history.write();
            if let Some(totals) = &metrics.episodes {
                history.training.push(progress.steps, Episodes::new(totals, &progress.prices));
            }
            history.steps = progress.steps;
            history.updates.push(progress.steps, metrics.clone());
        }
        self.progress.set(Some(progress));
    }

    fn record_evaluations(self, evaluations: &Evaluations) {
        if let Some(evaluation) = shown(&evaluations.runs) {
            let means = Episodes::new(&evaluation.mean, &evaluations.prices);
            let mut history = self.history.write();
            history.evaluation.push(evaluations.steps, means);
            history.latest = Some(evaluation.clone());
        }
    }
}

fn shown<T>(runs: &[Option<T>]) -> Option<&T> {
    runs.get(SHOWN_RUN as usize)?.as_ref()
}
