//! How far the reader has come in each lesson, in the browser's storage.

use leptos::prelude::*;
use rollick_core::experiment::lesson::Lesson;
use rollick_core::{Experiment, gallery};
use web_sys::Storage;

/// Where storage is blocked, lessons work and nothing is remembered.
fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// A built-in lesson keeps its progress when it is reworded.
fn key(experiment: &Experiment) -> String {
    match gallery::lesson_id(experiment) {
        Some(id) => format!("rollick.lesson.{id}"),
        None => {
            format!("rollick.lesson.{:08x}", experiment.lesson.as_ref().map_or(0, Lesson::checksum))
        }
    }
}

pub(crate) fn steps_done(experiment: &Experiment) -> usize {
    let stored = storage().and_then(|storage| storage.get_item(&key(experiment)).ok()?);
    stored.and_then(|count| count.parse().ok()).unwrap_or(0)
}

/// Going back loses none.
pub(crate) fn note(experiment: &Experiment, done: usize) {
    let most = done.max(steps_done(experiment));
    drop(storage().map(|storage| storage.set_item(&key(experiment), &most.to_string())));
}
