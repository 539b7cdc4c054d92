//! A person's answers about pairs of clips. Each is stamped with the update that first learns from it,
//! so a repeat of the run meets it at the same moment.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Teaching;
use super::spaces::Spaces;
use crate::{Error, Plan, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answers {
    pub(super) spaces: Spaces,
    /// They stand in the order that they were given.
    pub all: Vec<Answer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub choice: Choice,
    pub update: u32,
    /// The first update that no longer learns from it, if it was undone.
    pub undone: Option<u32>,
    /// Each clip holds what the reward networks see, step after step.
    pub clips: [Vec<f32>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    Left,
    Right,
    Equal,
}

impl Choice {
    /// The chance that the left clip is the better.
    pub fn label(self) -> f32 {
        match self {
            Self::Left => 1.0,
            Self::Right => 0.0,
            Self::Equal => 0.5,
        }
    }
}

/// A reward network sees the environment's own observation, whatever is hidden from the policy or added for it.
fn spaces(plan: &Plan) -> Spaces {
    let mut spaces = Spaces::of(plan);
    spaces.observations = plan.environment.observation.keys().cloned().collect();
    spaces
}

impl Answers {
    pub(super) fn width(&self) -> usize {
        self.spaces.observations.len() + self.spaces.choices.len() + self.spaces.controls.len()
    }

    pub(super) fn check(&self, plan: &Plan) -> Result<()> {
        self.spaces.check("these answers were given", &spaces(plan))?;
        let (settings, clips) =
            (&plan.experiment.preferences, || self.all.iter().flat_map(|one| &one.clips));
        let is_sound = |clip: &Vec<f32>| {
            clip.len().is_multiple_of(self.width()) && clip.iter().all(|x| x.is_finite())
        };
        if !clips().all(is_sound) {
            return Err(Error::new("an answer is about a clip that is damaged"));
        }
        let longest = clips().map(|clip| clip.len() / self.width()).max().unwrap_or(0);
        if longest > settings.clip_steps as usize {
            let message = format!(
                "there are answers about clips of {longest} steps, so `preferences.clip_steps` cannot be less"
            );
            return Err(Error::new(message).at(["preferences", "clip_steps"]));
        }
        if self.all.iter().filter(|one| one.undone.is_none()).count() > settings.answers as usize {
            return Err(Error::new(format!("this run takes at most {} answers", settings.answers))
                .with_help("raise `preferences.answers`, which starts over and keeps those so far")
                .at(["preferences", "answers"]));
        }
        Ok(())
    }
}

impl Teaching {
    fn all_answers(&self) -> &[Answer] {
        self.answers.as_ref().map_or(&[], |answers| &answers.all)
    }

    fn change_answers(&mut self, change: impl FnOnce(&mut Vec<Answer>)) {
        if let Some(answers) = &mut self.answers {
            change(&mut Arc::make_mut(answers).all);
        }
        self.answers.take_if(|answers| answers.all.is_empty());
    }

    /// Returns the answers that this update learns from.
    pub fn answers_at(&self, update: u32) -> impl Iterator<Item = &Answer> {
        let holds =
            move |one: &&Answer| one.update <= update && one.undone.is_none_or(|end| update < end);
        self.all_answers().iter().filter(holds)
    }

    /// Counts the answers that have been given and not undone.
    pub fn answer_count(&self) -> usize {
        self.answers_at(u32::MAX).count()
    }

    pub fn answers_change_at(&self, update: u32) -> bool {
        self.all_answers().iter().any(|one| one.update == update || one.undone == Some(update))
    }

    /// Returns the latest update, up to this one, at which an answer was given or undone, or else 0.
    pub fn last_change(&self, update: u32) -> u32 {
        let changes = self.all_answers().iter().flat_map(|one| [Some(one.update), one.undone]);
        changes.flatten().filter(|at| *at <= update).max().unwrap_or(0)
    }

    /// Adds an answer that holds from `update` on.
    pub fn answer(
        &mut self,
        plan: &Plan,
        clips: [Vec<f32>; 2],
        choice: Choice,
        update: u32,
    ) -> Result<()> {
        if !plan.experiment.asks_a_person() {
            return Err(Error::new("this experiment takes no answers from a person"));
        }
        let fresh = || Answers { spaces: spaces(plan), all: Vec::new() };
        let mut answers = self.answers.as_deref().cloned().unwrap_or_else(fresh);
        answers.all.push(Answer { choice, update, undone: None, clips });
        answers.check(plan)?;
        self.answers = Some(answers.into());
        Ok(())
    }

    /// Takes back the latest answer, from `update` on.
    pub fn undo_answer(&mut self, update: u32) {
        self.change_answers(|all| match all.iter().rposition(|one| one.undone.is_none()) {
            Some(latest) if all[latest].update >= update => drop(all.remove(latest)),
            Some(latest) => all[latest].undone = Some(update),
            None => {}
        });
    }

    /// Moves what was answered or undone after `update` to that update, for a run that goes back to it.
    pub fn rewind(&mut self, update: u32) {
        self.change_answers(|all| {
            for one in all.iter_mut() {
                (one.update, one.undone) =
                    (one.update.min(update), one.undone.map(|end| end.min(update)));
            }
            all.retain(|one| one.undone != Some(one.update));
        });
    }

    /// Returns a copy for a fresh start, in which every answer that stands holds from update 0.
    pub fn folded(&self) -> Self {
        let mut folded = self.clone();
        if self.all_answers().iter().any(|one| one.update > 0 || one.undone.is_some()) {
            folded.rewind(0);
        }
        folded
    }
}
