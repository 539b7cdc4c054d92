//! The user's answers and demonstrations, and what a run starts from.

use leptos::prelude::*;
use rollick_core::experiment::teaching::{Choice, Demonstration};
use rollick_core::experiment::{Beginning, Start};
use rollick_core::message::Command;
use rollick_core::number::counted;
use rollick_core::{Experiment, Plan, Result};

use super::Store;
use super::editing::Gap;
use crate::exporter;

impl Store {
    /// Those that a person has given, and not undone.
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

    /// The panels' experiment takes it at once, as a restart would have it, so that none can come too soon.
    pub(crate) fn answer(self, clips: [Vec<f32>; 2], choice: Choice) -> Result<()> {
        let plan = Plan::new(self.experiment.get_untracked())?;
        self.experiment.write().teaching.answer(&plan, clips.clone(), choice, 0)?;
        self.tell(&Command::Answer { clips, choice });
        Ok(())
    }

    pub(crate) fn undo_answer(self) {
        self.experiment.write().teaching.undo_answer(0);
        self.tell(&Command::UndoAnswer);
    }

    fn tell(self, command: &Command) {
        self.stay();
        self.send(command);
    }

    /// Starts over without them. The panels' Undo brings them back.
    pub(crate) fn forget_answers(self) -> Result<()> {
        let mut wanted = self.experiment.get_untracked();
        wanted.teaching.answers = None;
        self.replace(wanted, Gap::Departure)
    }

    pub(crate) fn keep_demonstrations(self, episodes: Vec<Demonstration>) -> Result<()> {
        self.teach(self.experiment.get_untracked().with_demonstrations(episodes)?)
    }

    pub(crate) fn remove_demonstration(self, index: usize) -> Result<()> {
        self.teach(self.experiment.get_untracked().without_demonstration(index))
    }

    pub(crate) fn remove_demonstrations(self) -> Result<()> {
        let mut wanted = self.experiment.get_untracked();
        wanted.teaching.demonstrations = None;
        if wanted.start.from == Beginning::Demonstrations {
            wanted.start = Start::default();
        }
        self.teach(wanted)
    }

    /// From random weights, or from what the experiment holds.
    pub(crate) fn start_from(self, from: Beginning) -> Result<()> {
        let wanted = self.beginning_with(from, 0);
        Plan::new(wanted.clone())?.check_teaching()?;
        self.teach(wanted)
    }

    /// From a run file's demonstrations, or the policy of one of its runs.
    pub(crate) async fn start_from_file(
        self,
        from: Beginning,
        run: u32,
        name: String,
        file: Vec<u8>,
    ) -> Result<()> {
        let found = exporter::start(self.beginning_with(from, run), file).await?;
        // The experiment may have changed while the file was read.
        let mut wanted = self.beginning_with(from, run);
        match from {
            Beginning::Policy => (wanted.teaching.policy, wanted.start.file) = (found.policy, name),
            _ => wanted.teaching.demonstrations = found.demonstrations,
        }
        Plan::new(wanted.clone())?.check_teaching()?;
        self.teach(wanted)
    }

    /// A saved policy is held only while runs start from it.
    fn beginning_with(self, from: Beginning, run: u32) -> Experiment {
        let mut wanted = self.experiment.get_untracked();
        wanted.start = Start { from, run, file: String::new(), ..wanted.start };
        wanted.teaching.policy = None;
        wanted
    }

    fn teach(self, wanted: Experiment) -> Result<()> {
        self.replace(wanted, Gap::Edit)
    }
}
