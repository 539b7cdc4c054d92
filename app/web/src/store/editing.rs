//! Changes of the experiment, with undo. One that does not check out changes nothing.

use leptos::prelude::*;
use rollick_core::experiment::{Effect, Rename};
use rollick_core::message::Command;
use rollick_core::{Experiment, Plan, Result, Table, Value};

use super::unconfirmed::Way;
use super::{Draft, Store};

const MOST_UNDONE: usize = 200;

#[derive(Default)]
pub(super) struct Undo {
    past: Vec<Stop>,
    future: Vec<Stop>,
}

/// An experiment to come back to.
struct Stop {
    experiment: Experiment,
    drafts: Vec<Draft>,
    gap: Gap,
}

/// What lies between an experiment and its neighbour.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gap {
    /// Both have the answers that are given later, since those have an undo of their own.
    Edit,
    /// Each keeps its own answers.
    Departure,
}

impl Store {
    /// Changes the value at a dotted key.
    pub(crate) fn set(self, key: &str, value: impl Into<Value>) -> Result<()> {
        self.change(self.experiment.get_untracked().with(key, value)?)
    }

    /// Training goes on under the new settings, or starts over if they need that. The present
    /// teaching stays, whatever `wanted` holds.
    pub(crate) fn change(self, wanted: Experiment) -> Result<()> {
        let teaching = self.experiment.read_untracked().teaching.clone();
        self.replace(Experiment { teaching, ..wanted }, Gap::Edit)
    }

    /// As `change`, teaching and all.
    pub(super) fn replace(self, wanted: Experiment, gap: Gap) -> Result<()> {
        let wanted =
            Plan::new(Experiment { sweep: Table::new(), presets: Table::new(), ..wanted })?
                .experiment;
        if wanted != self.experiment.get_untracked() {
            self.remember(gap);
            self.carry_drafts(&wanted);
            self.switch_to(wanted);
        }
        Ok(())
    }

    pub(crate) fn can_undo(self) -> bool {
        !self.undo.read().past.is_empty() || self.drafts_in_words().is_some()
    }

    pub(crate) fn can_redo(self) -> bool {
        !self.undo.read().future.is_empty()
    }

    pub(crate) fn undo(self) {
        // Drafts outlast a reload, and the stops before them do not.
        if self.undo.read_untracked().past.is_empty() && untrack(|| self.can_undo()) {
            let experiment = self.experiment.get_untracked();
            self.undo.write().past.push(Stop { experiment, drafts: Vec::new(), gap: Gap::Edit });
        }
        self.travel(|undo| [&mut undo.past, &mut undo.future]);
    }

    pub(crate) fn redo(self) {
        self.travel(|undo| [&mut undo.future, &mut undo.past]);
    }

    /// `way` gives the stops that lie ahead, and those behind.
    fn travel(self, way: fn(&mut Undo) -> [&mut Vec<Stop>; 2]) {
        let (mut undo, present) = (self.undo.write(), self.experiment.get_untracked());
        let [ahead, behind] = way(&mut undo);
        let Some(Stop { mut experiment, drafts, gap }) = ahead.pop() else { return };
        if gap == Gap::Edit {
            experiment.teaching.answers.clone_from(&present.teaching.answers);
        }
        let is_only_typing = gap == Gap::Edit && experiment == present;
        behind.push(Stop { experiment: present, drafts: self.drafts.get_untracked(), gap });
        drop(undo);
        self.drafts.set(drafts);
        if !is_only_typing {
            self.switch_to(experiment);
        }
    }

    pub(super) fn remember(self, gap: Gap) {
        self.forget_idle_stops();
        let (experiment, drafts) = (self.experiment.get_untracked(), self.drafts.get_untracked());
        let mut undo = self.undo.write();
        if undo.past.len() == MOST_UNDONE {
            undo.past.remove(0);
        }
        undo.past.push(Stop { experiment, drafts, gap });
        undo.future.clear();
    }

    /// Drops the latest stops if going back to them would change nothing.
    pub(super) fn forget_idle_stops(self) {
        let (experiment, drafts) = (self.experiment.read_untracked(), self.drafts.read_untracked());
        let is_idle = |stop: &mut Stop| {
            stop.gap == Gap::Edit && stop.drafts == *drafts && stop.experiment == *experiment
        };
        let mut undo = self.undo.write();
        while undo.past.pop_if(is_idle).is_some() {}
    }

    /// Drops the latest stops if the engine has refused their experiments.
    pub(super) fn forget_stops_at(self, is_refused: impl Fn(&Experiment) -> bool) {
        let mut undo = self.undo.write();
        while undo.past.pop_if(|stop| is_refused(&stop.experiment)).is_some() {}
    }

    fn switch_to(self, wanted: Experiment) {
        let plan = |experiment| Plan::new(experiment).expect("experiments are checked");
        let (effect, _) = plan(self.experiment.get_untracked()).change_to(&plan(wanted.clone()));
        // An edit leaves the engine's answers as they are.
        let restarts = effect == Effect::Restart
            || wanted.teaching.answers != self.experiment.read_untracked().teaching.answers;
        self.study.follow(&self.experiment.read_untracked(), &wanted);
        self.note_change();
        self.keep_lesson_settings(&wanted);
        if self.is_held.get_untracked() {
            return self.load_or_hold(wanted);
        }
        let only_names = effect == Effect::Nothing
            || !Rename::between(&self.experiment.read_untracked(), &wanted).is_empty();
        let way = match only_names {
            _ if restarts || !wanted.edit.is_empty() => Way::Load,
            true => Way::Edit,
            false => self.way_of_edit(),
        };
        if !self.is_listening() {
            return self.load(wanted);
        }
        self.await_answer(wanted.clone(), way);
        match way {
            Way::Load => return self.load(wanted),
            Way::Rewind(updates) => self.send(&Command::Rewind { updates }),
            Way::Edit | Way::Superseded => {}
        }
        // The experiment's own edits are still to come after a change of names.
        if !only_names {
            self.follows_engine.set_value(false);
        }
        self.experiment.set(wanted.clone());
        self.send(&Command::Edit(Box::new(wanted)));
        // The pace follows `steps`.
        self.resume();
    }
}
