//! Which view the stage shows. Other panels can choose one too, so it outlasts the stage itself.

use leptos::prelude::*;
use rollick_core::message::Event;
use rollick_core::metrics::EpisodeId;

use crate::browser::Place;
use crate::lessons::Lessons;
use crate::places::Places;
use crate::state::{Session, Showcase, Training};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Swarm,
    Replay(Replaying),
    Map,
    /// A planner plays an episode.
    Preview,
    Drive,
    /// The user chooses between two clips.
    Pairs,
    /// Nothing is shown, so that training has the GPU to itself.
    Hidden,
}

/// An evaluation episode, played by the policy of some age.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Replaying {
    pub(crate) start: EpisodeId,
    /// The age is counted in updates.
    pub(crate) age: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct StageState {
    pub(crate) tab: RwSignal<Tab>,
    /// This baseline plays the replay in the place of the policy.
    pub(crate) baseline: RwSignal<Option<String>>,
    session: Session,
    training: Training,
    showcase: Showcase,
    places: Places,
}
context!(StageState);

impl StageState {
    pub(crate) fn new() -> Self {
        let (tab, session) = (RwSignal::new(Tab::Swarm), Session::get());
        let stage = Self {
            tab,
            baseline: RwSignal::default(),
            session,
            training: Training::get(),
            showcase: Showcase::get(),
            places: Places::get(),
        };
        session.on_event(move |event| stage.follow(event));
        Effect::new(move |_| session.is_held.get().then(|| stage.end_replay()));
        Lessons::get().on_begin(move || tab.set(Tab::Swarm));
        stage
    }

    pub(crate) fn replaying(self) -> Option<Replaying> {
        if let Tab::Replay(replaying) = self.tab.get() { Some(replaying) } else { None }
    }

    /// Shows an evaluation episode under the policy that played it.
    pub(crate) fn replay(self, start: EpisodeId) {
        if let Some(age) = self.session.nearest_checkpoint(start.updates) {
            self.tab.set(Tab::Replay(Replaying { start, age }));
        }
    }

    /// Shows a typical episode of the latest evaluation, if there has been one.
    pub(crate) fn replay_typical(self) {
        if let Some(start) = untrack(|| self.session.typical_episode()) {
            self.replay(start);
        }
    }

    /// Shows a typical episode of the latest evaluation, as this baseline plays it.
    pub(crate) fn watch_baseline(self, name: String) {
        self.baseline.set(Some(name));
        // On a phone the stage is at the top, above the panels.
        window().scroll_to_with_x_and_y(0.0, 0.0);
        if untrack(|| self.replaying()).is_none() {
            self.replay_typical();
        }
    }

    /// The entry of the gallery whose trained agents stand in for the swarm, while that entry is untouched.
    pub(crate) fn pretrained(self) -> Option<&'static str> {
        // Beside its code, a world shows what that code does.
        let is_live = self.places.shown() == Place::World && self.session.is_loaded();
        self.showcase.entry.get().filter(|_| !is_live)
    }

    fn follow(self, event: &Event) {
        match event {
            // A run that waits for its first answer opens on its pairs, and one that takes none leaves them.
            Event::Loaded { experiment, .. } => {
                self.end_replay();
                let is_unanswered = experiment.teaching.folded().answers.is_none();
                match (self.tab.get(), experiment.asks_a_person()) {
                    (Tab::Swarm, true) if is_unanswered => self.tab.set(Tab::Pairs),
                    (Tab::Pairs, false) => self.tab.set(Tab::Swarm),
                    _ => {}
                }
            }
            &Event::Restored { updates: age, .. } => {
                if let Some(start) =
                    self.session.typical_episode().filter(|_| !self.training.is_on())
                {
                    self.tab.set(Tab::Replay(Replaying { start, age }));
                }
            }
            Event::Rewound { .. } => self.end_replay(),
            _ => {}
        }
    }

    /// The episode belongs to training that is forgotten.
    fn end_replay(self) {
        if untrack(|| self.replaying()).is_some() {
            self.tab.set(Tab::Swarm);
        }
    }
}
