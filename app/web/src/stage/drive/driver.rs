//! Sends the user's actions to the engine as their time comes, one request at a time.

use leptos::prelude::*;
use rollick_core::environment::Allowed;
use rollick_core::message::{Start, Step, View, Viewed};
use rollick_core::metrics::EpisodeId;

use super::episode::Episode;
use super::keys;
use crate::stage::playback::Playback;
use crate::state::{Session, Training};

/// After a longer stall, the lost time is not made up.
pub(in crate::stage) const MOST_STEPS_AT_ONCE: f32 = 16.0;

#[derive(Clone, Copy)]
pub(super) struct Driver {
    session: Session,
    training: Training,
    /// The keys that are held, in the order they were pressed.
    pub(super) down: RwSignal<Vec<String>>,
    /// The choices that the user's next step can take.
    pub(super) allowed: RwSignal<Allowed>,
    pub(super) episode: RwSignal<Episode>,
    pub(super) playback: StoredValue<Playback>,
    /// The state at which the episode begins.
    pub(super) start_state: StoredValue<Vec<f32>>,
    turn: StoredValue<Turn>,
}

/// How the episode stands with the engine.
#[derive(Default)]
struct Turn {
    /// It counts the starts, so that answers to an earlier one can be dropped.
    number: u32,
    start: EpisodeId,
    has_started: bool,
    is_awaiting: bool,
    /// Steps whose time has come.
    owed: f32,
    /// The keys that were down at any time since the last step, so that a quick tap counts.
    pressed: Vec<String>,
}

impl Driver {
    pub(super) fn new() -> Self {
        let (session, training) = (Session::get(), Training::get());
        let playback = StoredValue::new(Playback::new(session.steps_per_second()));
        let (down, episode, start_state, turn) = Default::default();
        let allowed = RwSignal::new(Allowed::ALL);
        Self { session, training, down, allowed, episode, playback, start_state, turn }
    }

    /// Shows a start, and waits for a key.
    pub(super) fn line_up(self, attempt: u32) {
        let number = self.turn.read_value().number + 1;
        let start = EpisodeId::demonstrated(attempt);
        self.turn.set_value(Turn { number, start, ..Turn::default() });
        self.episode.set(Episode::default());
        self.ask(0, move |user, ghost| {
            self.start_state
                .set_value(user.first().map(|it| it.next_state.clone()).unwrap_or_default());
            self.playback.set_value(Playback::new(self.session.steps_per_second()));
            self.playback.write_value().receive(Episode::default().extend(user, ghost));
        });
    }

    /// Training would make the controls lag, and would change the ghost mid-episode.
    pub(super) fn start(self) {
        self.turn.write_value().pressed = self.down.get_untracked();
        if !std::mem::replace(&mut self.turn.write_value().has_started, true) {
            self.turn.write_value().owed = 1.0;
            self.training.pause();
        }
    }

    pub(super) fn drive(self, steps: f32) {
        let mut turn = self.turn.write_value();
        if !turn.has_started || self.episode.read_untracked().is_over() {
            return;
        }
        turn.owed = (turn.owed + steps).min(MOST_STEPS_AT_ONCE);
        let Some(environment) = self.session.environment() else { return };
        if environment.action_mask {
            // What a step allows is known only once the one before has been answered.
            turn.owed = turn.owed.min(1.0);
        }
        let allowed = self.allowed.get_untracked();
        let acts = |down: &[String]| keys::is_allowed(&environment, down, allowed);
        if environment.waits_for_keys() && !acts(&self.down.read_untracked()) {
            // A tap is one step, however long the engine takes to answer.
            turn.owed = turn.owed.min(1.0);
            if !acts(&turn.pressed) {
                return;
            }
        }
        let count = turn.owed as usize;
        if count > 0 && !turn.is_awaiting {
            turn.owed = turn.owed.fract();
            drop(turn);
            self.ask(count, move |user, ghost| {
                let frames = self.episode.write().extend(user, ghost);
                self.playback.write_value().catch_up(frames);
            });
        }
    }

    fn ask(self, count: usize, on_steps: impl FnOnce(Vec<Step>, Vec<Step>) + 'static) {
        let Some(environment) = self.session.environment() else { return };
        let (mut turn, taken) = (self.turn.write_value(), self.episode.read_untracked().user.len());
        let mut down = std::mem::take(&mut turn.pressed);
        down.extend(self.down.get_untracked());
        let allowed = self.allowed.get_untracked();
        let actions =
            (taken..taken + count).map(|step| keys::action(&environment, &down, step, allowed));
        let restart = (taken == 0).then_some(Start::Episode(turn.start));
        let number = turn.number;
        turn.is_awaiting = true;
        self.session.view(View::Drive { restart, actions: actions.collect() }, move |viewed| {
            let is_current = self.turn.try_with_value(|turn| turn.number == number);
            if let (Some(true), Viewed::Drive { user, ghost }) = (is_current, viewed) {
                self.turn.write_value().is_awaiting = false;
                self.allowed
                    .set(user.last().and_then(|step| step.next_allowed).unwrap_or(Allowed::ALL));
                on_steps(user, ghost);
            }
        });
    }
}
