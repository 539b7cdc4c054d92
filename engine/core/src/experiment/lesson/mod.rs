//! A lesson: steps that lead a reader through an experiment. `docs/guides/lessons.md` specifies it.

mod goal;
mod read;

use serde::{Deserialize, Serialize};
use toml::Table;

pub use self::goal::{Condition, Results};
use super::field::Kind::{Text, Whole};
use super::field::settings;
use super::table::blame;
use crate::{Experiment, Plan, Result, limits};

/// What `panels` can name.
pub const PANELS: [&str; 6] = ["stage", "curves", "reward", "world", "learner", "toml"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    /// At least one.
    pub step: Vec<Step>,
}

settings! {
    pub struct Step {
        /// Markdown. It ends in a question, if the step has choices.
        text: String = String::new(), Text(limits::LESSON_TEXT_CHARS), Nothing;
        /// Which of the choices is right, counted from 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        answer: Option<usize> = None, Whole(1, limits::LESSON_LIST as u64), Nothing;
        /// Markdown: what to try. It is shown once the reader has chosen.
        #[serde(skip_serializing_if = "String::is_empty")]
        task: String = String::new(), Text(limits::LESSON_TEXT_CHARS), Nothing;
        /// Markdown: what happened, and why. It is shown once the goal is met.
        #[serde(skip_serializing_if = "String::is_empty")]
        result: String = String::new(), Text(limits::LESSON_TEXT_CHARS), Nothing;
    } + {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        choices: Vec<String>,
        /// All must hold at one evaluation.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        goal: Vec<Condition>,
        /// Empty keeps those of the step before.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        panels: Vec<String>,
        /// Dotted keys. Training starts over, from the lesson's experiment with these changes.
        #[serde(skip_serializing_if = "Option::is_none")]
        start: Option<Table>,
        /// Dotted keys: the changes that the task asks for.
        #[serde(skip_serializing_if = "Option::is_none")]
        solution: Option<Table>,
    }
}

/// A step's settings, for a reader who follows every solution.
#[derive(Clone, Debug)]
pub struct Settings {
    pub begun: Experiment,
    pub solved: Experiment,
}

impl Lesson {
    /// For each step. `base` is the lesson's experiment.
    pub fn settings(&self, base: &Experiment) -> Result<Vec<Settings>> {
        let (environment, mut all) = (base.environment(), Vec::<Settings>::new());
        for (index, step) in self.step.iter().enumerate() {
            let change = |from: &Experiment, part: &str, set: &Option<Table>| {
                let set = set.clone().unwrap_or_default();
                let plan = from.changed(&set, &environment).and_then(Plan::new);
                let path = ["lesson", "step", &index.to_string(), part];
                plan.map(|plan| plan.experiment).map_err(|error| blame(error, &path, &set))
            };
            let before = all.last().filter(|_| step.start.is_none());
            let begun = change(before.map_or(base, |last| &last.solved), "start", &step.start)?;
            all.push(Settings { solved: change(&begun, "solution", &step.solution)?, begun });
        }
        Ok(all)
    }

    pub fn shows(&self, step: usize, panel: &str) -> bool {
        let chosen = self.step[..=step].iter().rfind(|step| !step.panels.is_empty());
        chosen.is_none_or(|step| step.panels.iter().any(|name| name == panel))
    }

    /// Tells lessons apart, in every release alike.
    pub fn checksum(&self) -> u32 {
        let texts: String = self.step.iter().map(|step| step.text.as_str()).collect();
        crc32fast::hash(texts.as_bytes())
    }
}
