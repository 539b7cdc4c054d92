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

    /// Not while any seed still trains, since going back would lose its progress.
    pub(crate) fn can_revive(self) -> bool {
        self.revival().is_some()
    }

    fn revival(self) -> Option<Way> {
        let remarks = self.remarks.read();
        let sound = remarks.sound_checkpoints.as_ref()?;
        if remarks.stops.len() < self.experiment.read().seeds as usize
            || *self.phase.read() != Phase::Ready
        {
            return None;
        }
        let age = sound.iter().rfind(|age| self.checkpoints.read().contains(age));
        age.map(|age| Way::Rewind(*age))
            .or((self.history.read().now.steps == 0).then_some(Way::Load))
    }

    /// How an edit that changes training must reach the engine.
    pub(super) fn way_of_edit(self) -> Way {
        let way = untrack(|| self.revival()).unwrap_or(Way::Edit);
        self.remarks.write_untracked().sound_checkpoints = None;
        way
    }
}
