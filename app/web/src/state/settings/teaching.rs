//! Changes of the user's answers and demonstrations, and of what a run starts from.

use leptos::prelude::*;
use rollick_core::experiment::teaching::Choice;
use rollick_core::experiment::{Beginning, Start};
use rollick_core::message::Command;
use rollick_core::number::counted;
use rollick_core::{Experiment, Plan, Result};

use super::{Settings, Step};

impl Settings {
    /// The number of answers that a person has given and not undone.
    pub(crate) fn answer_count(self) -> usize {
        self.experiment.read().teaching.answer_count()
    }

    pub(crate) fn demonstration_count(self) -> usize {
        self.experiment.read().teaching.demonstrations.as_ref().map_or(0, |all| all.episodes.len())
    }

    /// What a run file holds and no text can, as in "3 answers and 1 demonstration".
    pub(crate) fn teaching_in_words(self) -> Option<String> {
        let counts =
            [(self.answer_count(), "answer"), (self.demonstration_count(), "demonstration")];
        let held = counts.into_iter().filter(|(count, _)| *count > 0);
        let mut parts: Vec<_> = held.map(|(count, noun)| counted(count, noun)).collect();
        if self.experiment.read().teaching.policy.is_some() {
            parts.push("starting policy".into());
        }
        (!parts.is_empty()).then(|| parts.join(" and "))
    }

    /// The panels take the answer at once, so that a restart which follows it cannot lose it.
    pub(crate) fn answer(self, clips: [Vec<f32>; 2], choice: Choice) -> Result<()> {
        let plan = Plan::new(self.experiment.get_untracked())?;
        self.set_experiment.write().teaching.answer(&plan, clips.clone(), choice, 0)?;
        self.session.send(Command::Answer { clips, choice });
        Ok(())
    }

    pub(crate) fn undo_answer(self) {
        self.set_experiment.write().teaching.undo_answer(0);
        self.session.send(Command::UndoAnswer);
    }

    /// Starts over without the answers. The panels' Undo brings them back.
    pub(crate) fn forget_answers(self) -> Result<()> {
        let mut wanted = self.experiment.get_untracked();
        wanted.teaching.answers = None;
        self.replace(wanted, Step::Replacement)
    }

    /// Unlike `Settings::edit`, this takes the teaching and the rows that `edit` returns too.
    pub(crate) fn teach(self, edit: impl FnOnce(Experiment) -> Result<Experiment>) -> Result<()> {
        self.replace(edit(self.experiment.get_untracked())?, Step::Edit)
    }

    /// The present experiment with another start. A saved policy is held only while runs start from it.
    pub(crate) fn with_start(self, from: Beginning, run: u32) -> Experiment {
        let mut wanted = self.experiment.get_untracked();
        wanted.start = Start { from, run, file: String::new(), ..wanted.start };
        wanted.teaching.policy = None;
        wanted
    }

    /// Takes an experiment from `with_start`, if it holds what it starts from.
    pub(crate) fn start_from(self, wanted: Experiment) -> Result<()> {
        Plan::new(wanted.clone())?.check_teaching()?;
        self.replace(wanted, Step::Edit)
    }
}
