//! The ways in which the whole experiment is replaced, or started over. None starts heavy work unasked.

use leptos::prelude::*;
use rollick_core::message::Command;
use rollick_core::{Experiment, Table};

use super::unconfirmed::{Change, Delivery, Unconfirmed};
use super::{Settings, Step, at_outset};

impl Settings {
    /// Forgets what was learned, and starts from the present settings.
    pub(crate) fn restart(self) {
        self.announce_change();
        self.load(self.experiment.get_untracked());
    }

    /// Whether a repeat would differ from a restart.
    pub(crate) fn can_repeat(self) -> bool {
        self.session.running.read().as_ref().map(|it| &it.record).is_some_and(|record| {
            !record.edit.is_empty() || record.asks_a_person() && record.teaching.answers.is_some()
        })
    }

    /// Trains the run again from its starting values, with its edits and answers at the same updates.
    pub(crate) fn repeat(self) {
        if let Some(running) = self.session.running.get_untracked() {
            self.training.start_when_loaded();
            self.load(running.record);
        }
    }

    /// Goes back to a checkpoint, paused, so that training can go on from there with other settings.
    pub(crate) fn branch(self, age: u32) {
        self.announce_change();
        self.training.rewind(age);
    }

    /// The experiment that repeats the run: with its edits, made or to come, and as many steps as it has had.
    pub(crate) fn record(self) -> Experiment {
        if let Some(next) = self.engine.outbox(|it| it.loading()).or(self.training.pending()) {
            return next;
        }
        let mut record = match &*self.session.running.read() {
            Some(running) if !running.record.edit.is_empty() => running.record.clone(),
            _ => self.experiment.get(),
        };
        let updates = u64::from(self.session.history.read().now.updates);
        if updates > record.updates() {
            record.steps = updates * record.steps_per_update();
        }
        record
    }

    /// Another experiment or run is about to take the page, and Undo will return to this one.
    pub(crate) fn leave(self) {
        if untrack(|| self.session.is_loaded()) {
            self.undo.remember(Step::Replacement);
        }
        self.announce_change();
    }

    /// The engine has opened a run, so the changes on their way to it are withdrawn. Those that were made
    /// since the panels showed `since` are made to that run instead, once it has been restored.
    pub(crate) fn yield_to_run(self, since: Option<Experiment>) {
        self.engine.withdraw(|command| {
            use Command::{Answer, Edit, Load, Rewind, UndoAnswer};
            matches!(command, Load(_) | Edit(_) | Answer { .. } | UndoAnswer | Rewind { .. })
        });
        let (mut unconfirmed, wanted) = (Unconfirmed::default(), self.experiment.get_untracked());
        if let Some(before) = since.filter(|before| *before != wanted) {
            unconfirmed.push(Change { before, wanted, delivery: Delivery::Postponed });
        }
        self.unconfirmed.set_value(unconfirmed);
        self.training.drop_pending();
    }

    /// An experiment waits in the panels if it is heavy, or lacks what it starts from or a table's file.
    pub(crate) fn load_or_hold(self, experiment: Experiment) {
        let waits = experiment.is_heavy() || experiment.lacks_start() || experiment.lacks_rows();
        if waits { self.hold(experiment) } else { self.load(experiment) }
    }

    pub(crate) fn hold(self, experiment: Experiment) {
        self.training.hold(self.adopt(experiment));
    }

    pub(super) fn load(self, experiment: Experiment) {
        self.training.load(self.adopt(experiment));
    }

    /// Shows an experiment in the panels, and returns it as the engine should load it.
    fn adopt(self, experiment: Experiment) -> Experiment {
        let experiment = Experiment { sweep: Table::new(), presets: Table::new(), ..experiment };
        self.show(&at_outset(&experiment), !experiment.edit.is_empty());
        experiment
    }
}
