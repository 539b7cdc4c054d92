//! What the stage shows, and the views that it asks the engine for.

use futures::channel::oneshot;
use leptos::prelude::*;
use rollick_core::message::{Command, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::{Experiment, gallery};

use super::Store;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Showing {
    #[default]
    Swarm,
    Replay(Replaying),
    Map,
    /// A planner's episode.
    Preview,
    Drive,
    /// Two clips for the user to choose between.
    Pairs,
    /// So that training has the GPU to itself.
    Nothing,
}

/// An evaluation episode, played by the policy of some age.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Replaying {
    pub(crate) start: EpisodeId,
    /// In updates.
    pub(crate) age: u32,
}

impl Store {
    pub(crate) fn replaying(self) -> Option<Replaying> {
        match self.showing.get() {
            Showing::Replay(replaying) => Some(replaying),
            _ => None,
        }
    }

    /// The entry of the gallery whose trained agents stand in for the swarm, while that entry is untouched.
    pub(crate) fn guests(self) -> Option<&'static str> {
        let is_untouched = self.history.read().now.steps == 0 && !self.training.get();
        gallery::entry_id(&self.running.read().as_ref().filter(|_| is_untouched)?.record)
    }

    /// Shows an evaluation episode under the policy that played it.
    pub(crate) fn replay(self, start: EpisodeId) {
        if let Some(age) = self.kept_age(start.updates) {
            self.showing.set(Showing::Replay(Replaying { start, age }));
        }
    }

    /// That age, or the next that is still kept.
    pub(crate) fn kept_age(self, age: u32) -> Option<u32> {
        let kept = self.checkpoints.read_untracked();
        kept.iter().find(|kept| **kept >= age).or(kept.last()).copied()
    }

    /// The episode belongs to training that is forgotten.
    pub(super) fn end_replay(self) {
        if untrack(|| self.replaying()).is_some() {
            self.showing.set(Showing::Swarm);
        }
    }

    /// A run that waits for its first answer opens on its pairs, and one that takes none leaves them.
    pub(super) fn offer_pairs(self, loaded: &Experiment) {
        match (self.showing.get_untracked(), loaded.asks_a_person()) {
            (Showing::Swarm, true) if loaded.teaching.answers.is_none() => {
                self.showing.set(Showing::Pairs)
            }
            (Showing::Pairs, false) => self.showing.set(Showing::Swarm),
            _ => {}
        }
    }

    /// Changes with each evaluation of the shown run.
    pub(crate) fn latest_evaluation(self) -> Memo<Option<EpisodeId>> {
        Memo::new(move |_| self.history.read().latest(self.run.get()).map(|latest| latest.best.id))
    }

    /// As `view`, to await.
    pub(crate) async fn viewed(self, view: View) -> Option<Viewed> {
        let (sender, viewed) = oneshot::channel();
        self.view(view, |viewed| drop(sender.send(viewed)));
        viewed.await.ok()
    }

    /// Asks for a view of the shown run. `on_viewed` may outlive the component that asked.
    pub(crate) fn view(self, view: View, on_viewed: impl FnOnce(Viewed) + 'static) {
        let id = self.views.write_value().expect(on_viewed);
        self.send(&Command::View { id, run: self.run.get_untracked(), view });
    }
}
