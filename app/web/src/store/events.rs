//! Turns the engine's events into changes of the store.

use std::time::Duration;

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::message::Event;
use rollick_core::scene::Drawing;

use super::opening::at_outset;
use super::{Benchmarking, History, Phase, Remarks, Replaying, Running, Showing, Store};

const REDRAW: Duration = Duration::from_millis(120);

impl Store {
    pub(super) fn apply(self, event: Event) {
        match event {
            Event::Ready(adapter) => {
                self.adapter.set(Some(adapter));
                self.phase.set(Phase::Ready);
                if !self.is_held.get_untracked() {
                    self.release();
                    self.resume();
                }
            }
            Event::Failed(failure) => self.halt(Phase::Failed(failure)),
            Event::Sweep(event) => self.apply_to_study(event),
            Event::Benchmarked(timing) if self.study.pace.read_untracked().is_on_trial => {
                self.end_trial(timing)
            }
            Event::Benchmarked(Ok(timing)) => self.benchmarking.set(Benchmarking::Done(timing)),
            Event::Benchmarked(Err(error)) => {
                self.benchmarking.set(Benchmarking::Refused(error.to_string()))
            }
            // These concern the experiment before the one that is held.
            _ if self.is_held.get_untracked() => {}
            Event::Compiling { done, total } if done == total => self.phase.set(Phase::Ready),
            Event::Compiling { done, total } => self.phase.set(Phase::Compiling { done, total }),
            Event::Loaded { experiment, world, .. } => {
                let load =
                    self.running.read_untracked().as_ref().map_or(0, |running| running.load + 1);
                let current = at_outset(&experiment);
                self.confirm(&current);
                self.forget_training();
                self.run.update(|run| *run = (*run).min(current.seeds - 1));
                self.pick_variants_run(&current);
                self.offer_pairs(&current);
                let (record, environment) = (*experiment, current.environment());
                self.running.set(Some(Running { load, record, current, world, environment }));
                self.count_course_from(0);
            }
            Event::Restored { updates, edits_made, current, metrics, evaluations } => {
                let Some(Running { record, world, .. }) = self.running.get_untracked() else {
                    return;
                };
                let edits = record.edit[..edits_made].iter().map(|edit| edit.update);
                self.history.set(History::restored(&metrics, edits, evaluations));
                self.count_course_from(updates);
                // The panels may already show what is loaded next.
                if self.loading().is_none() {
                    self.follows_engine.set_value(edits_made < record.edit.len());
                    self.experiment.set(*current.clone());
                }
                self.follow(record, *current, world);
                self.make_early_changes();
                let typical = self
                    .history
                    .read_untracked()
                    .latest(self.run.get_untracked())
                    .map(|latest| latest.typical.id);
                if let Some(start) = typical.filter(|_| !self.training.get_untracked()) {
                    self.showing.set(Showing::Replay(Replaying { start, age: updates }));
                }
                // The pace follows `steps`.
                self.resume();
            }
            Event::DeviceLost { steps } => {
                self.recovered_at.set(Some(steps));
                self.benchmarking.set(Benchmarking::Idle);
                self.study.pace.write().is_on_trial = false;
                self.follows_engine.set_value(true);
                self.resume();
            }
            Event::Edited { update, experiment, current, world } => {
                self.confirm(&current);
                if self.follows_engine.get_value() {
                    self.experiment.set(*current.clone());
                }
                if experiment.edit.iter().any(|edit| edit.update == update) {
                    self.history.write().add_edit(update);
                    self.count_course_from(update);
                }
                self.follow(*experiment, *current, world);
            }
            Event::Renamed(rename) => self.history.write().rename(&rename),
            Event::Rewound { updates, experiment, current, world } => {
                self.history.write().forget_after(updates);
                self.count_course_from(updates);
                self.remarks.set(Remarks::default());
                self.end_replay();
                if !self.is_reviving() && self.loading().is_none() {
                    // An edit may be waiting behind the rewind.
                    self.follows_engine.set_value(true);
                    self.experiment.set(*current.clone());
                }
                self.follow(*experiment, *current, world);
            }
            Event::Refused(error) => {
                self.phase.set(Phase::Ready);
                self.take_back(error);
            }
            Event::Viewed { id, viewed } => {
                let on_viewed = self.views.write_value().take(id);
                if let Some(on_viewed) = on_viewed {
                    on_viewed(viewed);
                }
            }
            Event::Checkpoints(ages) => self.checkpoints.set(ages),
            Event::Progress(progress) => {
                self.speed.write_value().note(js_sys::Date::now() / 1000.0, progress.steps());
                self.chart(|history| history.add(&(&progress).into()));
            }
            Event::Evaluated(evaluations) => {
                self.judge(&evaluations);
                self.chart(|history| history.add_evaluation(evaluations))
            }
            Event::Finished(_) => self.training.set(false),
            Event::Hints(hints) => self.remarks.write().hints = hints,
            Event::Alert { run, alert: Some(alert) } => {
                drop(self.remarks.write().alerts.insert(run, alert))
            }
            Event::Alert { run, alert: None } => drop(self.remarks.write().alerts.remove(&run)),
            Event::Stopped { run, stop } => self.note_stop(run, stop),
            // `Paused` answers an earlier Pause, and must not undo a later Train.
            Event::Paused | Event::Saved(_) => {}
        }
    }

    pub(super) fn forget_training(self) {
        self.history.set(History::default());
        self.remarks.set(Remarks::default());
        self.checkpoints.set(Vec::new());
        self.end_replay();
    }

    /// The same load goes on under other settings.
    fn follow(self, record: Experiment, current: Experiment, world: Drawing) {
        if let Some(running) = self.running.write().as_mut() {
            (running.record, running.current, running.world) = (record, current, world);
        }
    }

    fn chart(self, change: impl FnOnce(&mut History)) {
        self.history.update_untracked(change);
        if !std::mem::replace(&mut *self.is_history_stale.write_value(), true) {
            let announce = move || {
                self.is_history_stale.set_value(false);
                self.history.notify();
            };
            set_timeout(announce, REDRAW);
        }
    }
}
