//! Changes that the engine has been sent and has not answered. Each holds those before it, so when one is
//! refused, the later ones are made again without it.

use leptos::prelude::*;
use rollick_core::{Error, Experiment};

use super::Store;
use super::editing::Gap;

#[derive(Clone)]
pub(super) struct Change {
    before: Experiment,
    wanted: Experiment,
    way: Way,
}

/// How a change reaches the engine.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Edit,
    Load,
    /// An edit that follows a return to the checkpoint of this age.
    Rewind(u32),
    /// It held a change that was refused, and has been sent again without that.
    Superseded,
}

/// The engine stamps answers and edits by itself.
fn has_same_settings(first: &Experiment, second: &Experiment) -> bool {
    let settings = |of: &Experiment| Experiment {
        teaching: Default::default(),
        edit: Vec::new(),
        ..of.unswept()
    };
    settings(first) == settings(second)
}

impl Store {
    /// Call before the experiment becomes `wanted`.
    pub(super) fn await_answer(self, wanted: Experiment, way: Way) {
        let (before, mut all) = (self.experiment.get_untracked(), self.unconfirmed.write_value());
        // Changes of an experiment that has been left may never be answered.
        let latest = all.iter().rfind(|change| change.way != Way::Superseded);
        if latest.is_some_and(|latest| !has_same_settings(&latest.wanted, &before)) {
            all.clear();
        }
        all.push(Change { before, wanted, way });
    }

    /// The engine has these settings now. It may announce several edits as one.
    pub(super) fn confirm(self, current: &Experiment) {
        let mut all = self.unconfirmed.write_value();
        let found = all.iter().position(|change| has_same_settings(&change.wanted, current));
        let Some(confirmed) = found.and_then(|at| all.drain(..=at).next_back()) else { return };
        // It was valid only beside the refused change, so nothing was sent in its place.
        if confirmed.way == Way::Superseded && all.is_empty() {
            self.experiment.set(confirmed.wanted);
        }
    }

    /// Whether an edit follows the engine's return to a checkpoint, so that the panels are ahead of it.
    pub(super) fn is_reviving(self) -> bool {
        self.unconfirmed.read_value().iter().any(|change| matches!(change.way, Way::Rewind(_)))
    }

    /// The engine has refused a command, and goes on with what it had.
    pub(super) fn take_back(self, mut error: Error) {
        let mut all = std::mem::take(&mut *self.unconfirmed.write_value());
        // An edit that was accepted is announced later, so it may still be ahead of the load at fault.
        let is_answered_at_once =
            |change: &Change| matches!(change.way, Way::Load | Way::Superseded);
        let at = all.iter().position(is_answered_at_once).unwrap_or(0);
        if all.get(at).is_some_and(|change| change.way == Way::Superseded) {
            all.remove(at);
            return self.unconfirmed.set_value(all);
        }
        let present = self.experiment.get_untracked();
        let is_shown = all.last().is_some_and(|last| has_same_settings(&last.wanted, &present));
        if !is_shown || self.running.read_untracked().is_none() {
            return self.refuse(error);
        }

        let later = all.split_off(at + 1);
        let Change { mut before, wanted, .. } = all.remove(at);
        if before.teaching.answers == wanted.teaching.answers {
            before.teaching.answers = present.teaching.answers;
        }
        all.extend(later.iter().map(|change| Change { way: Way::Superseded, ..change.clone() }));
        self.unconfirmed.set_value(all);
        self.follows_engine.set_value(true);
        self.experiment.set(before);
        self.forget_stops_at(|stop| *stop == wanted || later.iter().any(|one| one.wanted == *stop));
        self.forget_idle_stops();

        for Change { before, wanted, .. } in &later {
            let again = self.experiment.get_untracked().with_changes(before, wanted);
            if let Err(other) = again.and_then(|again| self.replace(again, Gap::Edit)) {
                let loss = format!("(a later change went with it, since {})", other.message);
                error = error.followed_by(&loss);
            }
        }
        self.refusal.set(Some(error));
    }
}
