//! Which view the stage shows. Other panels can choose one too, so it outlasts the stage itself.

use leptos::prelude::*;
use rollick_core::dataset::Dataset;
use rollick_core::message::Event;
use rollick_core::metrics::EpisodeId;

use crate::browser::Place;
use crate::lessons::Lessons;
use crate::places::Places;
use crate::state::{Session, Settings, Showcase, Training};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tab {
    Swarm,
    Replay(Replaying),
    Map,
    /// A planner plays an episode.
    Preview,
    Drive,
    /// The user takes a seat in a game.
    Game,
    /// The user chooses between two clips.
    Pairs,
    /// An episode of the log, with what the policy would have done.
    Log,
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

/// Who has the seats of a game that the user leaves.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Opponent {
    /// The current policy, which may go on learning during a game.
    #[default]
    Present,
    /// The trained policy of this entry of the gallery.
    Pretrained(&'static str),
    /// The age is counted in updates.
    Checkpoint(u32),
    /// Random play or a baseline, by its name. The user's teammates play the current policy.
    Fixed(String),
}

#[derive(Clone, Copy)]
pub(crate) struct StageState {
    pub(crate) tab: RwSignal<Tab>,
    /// This baseline plays the replay in the place of the policy.
    pub(crate) baseline: RwSignal<Option<String>>,
    /// It means something only while the user is playing a game.
    pub(super) opponent: RwSignal<Opponent>,
    /// The drives that the user has added to a log. A restart builds the view anew, and must not lose them.
    pub(super) drives: RwSignal<Dataset>,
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
            opponent: RwSignal::default(),
            drives: RwSignal::default(),
            session,
            training: Training::get(),
            showcase: Showcase::get(),
            places: Places::get(),
        };
        session.on_event(move |event| stage.follow(event));
        Effect::new(move |_| session.is_held.get().then(|| stage.end_replay()));
        let Settings { environment, experiment, .. } = Settings::get();
        // A log that the user has just brought is what they want to see.
        Effect::new(move |before: Option<String>| {
            let (experiment, shown) = (experiment.read(), tab.get_untracked());
            let sha256 = experiment.data.sha256.clone();
            if !sha256.is_empty() && before.as_ref() != Some(&sha256) {
                tab.set(Tab::Log);
            } else if shown == Tab::Log && !experiment.has_log() {
                tab.set(Tab::Swarm);
            }
            sha256
        });
        Effect::new(move || {
            let environment = environment.read();
            match (tab.get(), environment.agents.is_some()) {
                (shown, _) if environment.logged && shown != Tab::Log => tab.set(Tab::Log),
                (Tab::Drive, true) => tab.set(Tab::Game),
                (Tab::Game, false) => tab.set(Tab::Swarm),
                (Tab::Map, _) if environment.has_turns() => tab.set(Tab::Swarm),
                _ => {}
            }
        });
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

    /// The entry of the gallery whose trained policy is on the stage, if any is.
    pub(crate) fn pretrained_on_stage(self) -> Option<&'static str> {
        match (self.tab.get(), self.opponent.get()) {
            (Tab::Swarm, _) => self.pretrained(),
            (Tab::Game, Opponent::Pretrained(id)) => Some(id),
            _ => None,
        }
    }

    /// The age of the checkpoint that is on the stage, in updates, if any is.
    pub(crate) fn age_on_stage(self) -> Option<u32> {
        match (self.tab.get(), self.opponent.get()) {
            (Tab::Replay(Replaying { age, .. }), _) | (Tab::Game, Opponent::Checkpoint(age)) => {
                Some(age)
            }
            _ => None,
        }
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
                    // A game's trained policy is there to be played against.
                    (Tab::Swarm, _)
                        if experiment.agents.is_some()
                            && self.pretrained().is_some()
                            && !self.training.is_on() =>
                    {
                        self.tab.set(Tab::Game)
                    }
                    _ => {}
                }
            }
            Event::Restored { current, .. }
                if current.agents.is_some() && !self.training.is_on() =>
            {
                self.tab.set(Tab::Game)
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
