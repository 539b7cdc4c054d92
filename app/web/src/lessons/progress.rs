//! How far the reader has come in each lesson, in the browser's storage.

use std::collections::BTreeSet;

use rollick_core::experiment::lesson::Lesson;
use rollick_core::order::gathered;
use rollick_core::{Experiment, gallery};
use serde::{Deserialize, Serialize};

use crate::browser::WebStorage;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The step that is shown, or the number of steps once the reader has left the last.
    pub(crate) at: usize,
    /// The reader's prediction in that step.
    pub(crate) guess: Option<usize>,
    /// Each condition's figure when that step's goal was met.
    pub(crate) met: Option<Vec<Option<f64>>>,
    /// As TOML: the settings that this step began with, and what the reader has made of them.
    pub(crate) edited: Option<[String; 2]>,
    /// The steps that were ever done, as against skipped.
    pub(crate) done: BTreeSet<usize>,
}

/// A built-in lesson keeps its progress when it is reworded.
fn key(experiment: &Experiment) -> String {
    let checksum = || format!("{:08x}", experiment.lesson.as_ref().map_or(0, Lesson::checksum));
    format!("rollick.lesson.{}", gallery::lesson_id(experiment).map_or_else(checksum, Into::into))
}

fn step_count(experiment: &Experiment) -> usize {
    experiment.lesson.as_ref().map_or(0, |lesson| lesson.step.len())
}

impl Progress {
    /// A bare number in the storage counts the steps that are done.
    pub(crate) fn of(experiment: &Experiment) -> Self {
        let key = key(experiment);
        WebStorage::Local.read(&key).unwrap_or_else(|| {
            let at = step_count(experiment).min(WebStorage::Local.read(&key).unwrap_or(0));
            Self { at, done: gathered(0..at), ..Self::default() }
        })
    }

    /// What another tab has done stays done.
    pub(crate) fn keep(&self, experiment: &Experiment) {
        let done = &self.done | &Self::of(experiment).done;
        WebStorage::Local.write(&key(experiment), &Self { done, ..self.clone() });
    }

    pub(crate) fn go_to(&mut self, at: usize) {
        (self.at, self.guess, self.met, self.edited) = (at, None, None, None);
    }

    pub(crate) fn steps_left(&self, experiment: &Experiment) -> usize {
        (0..step_count(experiment)).filter(|step| !self.done.contains(step)).count()
    }

    /// Empty until the reader has begun.
    pub(crate) fn in_words(&self, experiment: &Experiment) -> String {
        let (count, left) = (step_count(experiment), self.steps_left(experiment));
        match self.at {
            _ if left == 0 => "✓ Finished".into(),
            0 if left == count => String::new(),
            at if at < count => format!("At step {} of {count}", at + 1),
            _ => format!("{left} of {count} steps skipped"),
        }
    }
}
