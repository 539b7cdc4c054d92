//! Turns the engine's events into changes of the store.

use leptos::prelude::*;
use rollick_core::message::Event;
use rollick_core::metrics::{Evaluations, Progress};
use rollick_core::scene::Drawing;
use rollick_core::{Error, Experiment};

use super::{Episodes, Phase, SHOWN_RUN, Store};

impl Store {
    pub(super) fn apply(self, event: Event) {
        match event {
            Event::Ready(adapter) => {
                self.adapter.set(Some(adapter));
                self.phase.set(Phase::Ready);
                self.restart();
            }
            Event::Failed(failure) => self.halt(Phase::Failed(failure)),
            Event::Compiling { done, total } => self.phase.set(Phase::Compiling { done, total }),
            Event::Loaded { experiment, world, .. } => {
                if self.settle_load() {
                    self.forget_training();
                    self.adopt(*experiment, world);
                }
            }
            Event::Refused(error) => self.refuse(error),
            Event::Viewed { id, viewed } => {
                let on_viewed = self.views.write_value().take(id);
                if let Some(on_viewed) = on_viewed {
                    on_viewed(viewed);
                }
            }

            _ if self.pending_loads.get_value() > 0 => {}
            Event::Progress(progress) => self.record_progress(progress),
            Event::Evaluated(evaluations) => self.record_evaluations(&evaluations),
            Event::Edited { current, world, .. } => self.adopt(*current, world),
            Event::Rewound { updates, current, world, .. } => {
                self.history.write().forget_after(u64::from(updates) * current.steps_per_update());
                self.adopt(*current, world);
            }
            Event::Finished(_) => self.training.set(false),
            Event::Hint(hint) => self.remarks.write().hints.push(hint),
            Event::Alert { run: SHOWN_RUN, alert } => self.remarks.write().alert = alert,
            Event::Stopped { run: SHOWN_RUN, stop } => self.remarks.write().stop = Some(stop),
            // This answers an earlier Pause, and must not undo a later Train.
            Event::Paused => {}
            Event::Alert { .. } | Event::Stopped { .. } | Event::Checkpoints(_) => {}
        }
    }

    /// Counts one load as answered, and returns whether none is left.
    fn settle_load(self) -> bool {
        let left = self.pending_loads.get_value().saturating_sub(1);
        self.pending_loads.set_value(left);
        left == 0
    }

    fn adopt(self, experiment: Experiment, world: Drawing) {
        self.experiment.set(experiment);
        self.world.set(Some(world));
        self.phase.set(Phase::Ready);
    }

    fn refuse(self, error: Error) {
        if self.settle_load() {
            self.phase.set(Phase::Ready);
        }
        self.remarks.write().refusal = Some(error);
    }

    fn record_progress(self, progress: Progress) {
        if let Some(metrics) = shown(&progress.runs) {
            let mut history = self.history.write();
            if let Some(totals) = &metrics.episodes {
                history.training.push(progress.steps, Episodes::new(totals, &progress.prices));
            }
            history.updates.push(progress.steps, metrics.clone());
        }
        self.progress.set(Some(progress));
    }

    fn record_evaluations(self, evaluations: &Evaluations) {
        if let Some(evaluation) = shown(&evaluations.runs) {
            let means = Episodes::new(&evaluation.mean, &evaluations.prices);
            self.history.write().evaluation.push(evaluations.steps, means);
        }
    }
}

fn shown<T>(runs: &[Option<T>]) -> Option<&T> {
    runs.get(SHOWN_RUN as usize)?.as_ref()
}
