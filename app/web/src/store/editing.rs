//! Changes of the experiment, with undo. One that does not check out changes nothing.

use leptos::prelude::*;
use rollick_core::experiment::Effect;
use rollick_core::message::Command;
use rollick_core::{Experiment, Plan, Result, Table, Value};

use super::Store;

const MOST_UNDONE: usize = 200;

#[derive(Default)]
pub(super) struct Undo {
    past: Vec<Experiment>,
    future: Vec<Experiment>,
}

impl Store {
    /// Changes the value at a dotted key.
    pub(crate) fn set(self, key: &str, value: impl Into<Value>) -> Result<()> {
        self.change(self.experiment.get_untracked().with(key, value)?)
    }

    /// Training goes on under the new settings, or starts over if they need that.
    pub(crate) fn change(self, wanted: Experiment) -> Result<()> {
        let wanted =
            Plan::new(Experiment { sweep: Table::new(), presets: Table::new(), ..wanted })?
                .experiment;
        if wanted != self.experiment.get_untracked() {
            self.remember();
            self.switch_to(wanted);
        }
        Ok(())
    }

    pub(crate) fn can_undo(self) -> bool {
        !self.undo.read().past.is_empty()
    }

    pub(crate) fn can_redo(self) -> bool {
        !self.undo.read().future.is_empty()
    }

    pub(crate) fn undo(self) {
        let earlier = self.undo.write().past.pop();
        if let Some(earlier) = earlier {
            self.undo.write().future.push(self.experiment.get_untracked());
            self.switch_to(earlier);
        }
    }

    pub(crate) fn redo(self) {
        let later = self.undo.write().future.pop();
        if let Some(later) = later {
            self.undo.write().past.push(self.experiment.get_untracked());
            self.switch_to(later);
        }
    }

    pub(super) fn remember(self) {
        let mut undo = self.undo.write();
        if undo.past.len() == MOST_UNDONE {
            undo.past.remove(0);
        }
        undo.past.push(self.experiment.get_untracked());
        undo.future.clear();
    }

    fn switch_to(self, wanted: Experiment) {
        let plan = |experiment| Plan::new(experiment).expect("experiments are checked");
        let (effect, _) = plan(self.experiment.get_untracked()).change_to(&plan(wanted.clone()));
        self.note_change();
        if self.is_held.get_untracked() {
            return self.load_unless_heavy(wanted);
        }
        if effect == Effect::Restart || !wanted.edit.is_empty() || !self.is_listening() {
            return self.load(wanted);
        }
        self.follows_engine.set_value(false);
        self.experiment.set(wanted.clone());
        self.send(&Command::Edit(Box::new(wanted)));
        // The pace follows `steps`.
        self.resume();
    }
}
