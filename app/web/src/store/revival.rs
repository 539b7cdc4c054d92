//! A run that a fault has stopped is frozen. An edit takes it back to before the fault, so that it can go on.

use leptos::prelude::*;
use rollick_core::metrics::Stop;

use super::unconfirmed::Way;
use super::{Phase, Store};

impl Store {
    /// The engine tells of a stop before any checkpoint that holds it.
    pub(super) fn note_stop(self, run: u32, stop: Stop) {
        let mut remarks = self.remarks.write();
        remarks.stops.insert(run, stop);
        remarks.sound_checkpoints.get_or_insert_with(|| self.checkpoints.get_untracked());
    }

    /// How an edit that changes training must reach the engine. While any seed still trains, nothing
    /// goes back, since that would lose its progress.
    pub(super) fn way_of_edit(self) -> Way {
        let Some(sound) = self.remarks.write_untracked().sound_checkpoints.take() else {
            return Way::Edit;
        };
        let stopped = self.remarks.read_untracked().stops.len();
        if stopped < self.experiment.read_untracked().seeds as usize
            || *self.phase.read_untracked() != Phase::Ready
        {
            return Way::Edit;
        }
        match sound.into_iter().rfind(|age| self.checkpoints.read_untracked().contains(age)) {
            Some(age) => Way::Rewind(age),
            None if self.history.read_untracked().now.steps == 0 => Way::Load,
            None => Way::Edit,
        }
    }
}
