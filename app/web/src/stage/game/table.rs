//! One game after another: sends the person's moves to the engine, and follows what comes of them.

use std::collections::BTreeMap;
use std::time::Duration;

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::environment::Allowed;
use rollick_core::message::{NewGame, OtherPolicy, Sprite, Step, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::scene::Drawing;
use rollick_core::{Error, Result};

use super::opponent::{Opponent, Opponents};
use super::tally::Tally;
use crate::browser::files;
use crate::stage::playback::Playback;
use crate::state::Session;
use crate::ui::is_first_click;

/// The person's move stands alone for this long, so that the reply can be told from it.
const REPLY_DELAY: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Phase {
    /// The opening position has not come yet.
    #[default]
    Opening,
    ToMove,
    /// A move is on its way, and no other is taken.
    Awaiting,
    Over,
    /// The game cannot go on, and counts for nobody.
    Stopped,
}

/// How the present game stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Progress {
    pub(super) phase: Phase,
    pub(super) seat: u32,
    pub(super) has_begun: bool,
    pub(super) steps: usize,
    pub(super) score: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Table {
    session: Session,
    pub(super) opponents: Opponents,
    pub(super) game: RwSignal<Progress>,
    /// The choices that the person's next move can take.
    pub(super) allowed: RwSignal<Allowed>,
    pub(super) playback: StoredValue<Playback>,
    pub(super) tallies: RwSignal<BTreeMap<Opponent, Tally>>,
    pub(super) fault: RwSignal<Option<Error>>,
    /// It counts the games, so that answers about an earlier one can be dropped.
    number: StoredValue<u32>,
    /// The policy of an entry of the gallery, once it has been fetched.
    fetched: StoredValue<Option<(&'static str, OtherPolicy)>>,
}

impl Table {
    pub(super) fn new(opponents: Opponents) -> Self {
        let session = Session::get();
        let playback = StoredValue::new(Playback::new(session.steps_per_second()));
        let (game, tallies, fault, number, fetched) = Default::default();
        let allowed = RwSignal::new(Allowed::NONE);
        Self { session, opponents, game, allowed, playback, tallies, fault, number, fetched }
    }

    /// Shows the opening of a new game, with the person in this seat.
    pub(super) fn open(self, seat: u32) {
        *self.number.write_value() += 1;
        let (number, opponent) = (self.number.get_value(), self.opponents.seat_next());
        self.game.set(Progress { seat, ..Progress::default() });
        self.allowed.set(Allowed::NONE);
        self.fault.set(None);
        spawn_local(async move {
            let restart = self.new_game(seat, opponent).await;
            match restart {
                _ if !self.is_at(number) => {}
                Ok(restart) => self.ask(Some(restart), Vec::new()),
                Err(error) => self.stop(error),
            }
        });
    }

    /// Nothing happens unless it is the person's move.
    pub(super) fn play(self, actions: Vec<Vec<f32>>) {
        if self.game.read_untracked().phase == Phase::ToMove {
            self.game.update(|game| (game.phase, game.has_begun) = (Phase::Awaiting, true));
            self.ask(None, actions);
        }
    }

    /// Nothing happens unless the choice is allowed.
    pub(super) fn choose(self, choice: usize) {
        if self.allowed.get_untracked().contains(choice) {
            self.play(vec![vec![choice as f32]]);
        }
    }

    /// In a game of turns, a double click is one move.
    pub(super) fn click(self, choice: usize, event: &MouseEvent) {
        if is_first_click(event) || self.session.environment().is_some_and(|it| !it.has_turns()) {
            self.choose(choice);
        }
    }

    async fn new_game(self, seat: u32, opponent: Opponent) -> Result<NewGame> {
        // The same cards must not come again after a reload.
        let updates = (js_sys::Math::random() * f64::from(i32::MAX)) as u32;
        let mut game = NewGame { start: EpisodeId { updates, index: seat }, ..NewGame::default() };
        match opponent {
            Opponent::Present => {}
            Opponent::Pretrained(id) => game.policy = Some(self.pretrained(id).await?),
            Opponent::Checkpoint(age) => game.policy = Some(OtherPolicy::Checkpoint(age)),
            Opponent::Fixed(name) => game.opponent = Some(name),
        }
        Ok(game)
    }

    async fn pretrained(self, id: &'static str) -> Result<OtherPolicy> {
        let known = self.fetched.try_get_value().flatten().filter(|(known, _)| *known == id);
        if let Some((_, policy)) = known {
            return Ok(policy);
        }
        let policy = OtherPolicy::Guests(files::fetch_policy(id).await?.into());
        self.fetched.try_set_value(Some((id, policy.clone())));
        Ok(policy)
    }

    fn is_at(self, number: u32) -> bool {
        self.number.try_get_value() == Some(number)
    }

    fn ask(self, restart: Option<NewGame>, actions: Vec<Vec<f32>>) {
        let number = self.number.get_value();
        self.session.view(View::Game { restart, actions }, move |viewed| match viewed {
            _ if !self.is_at(number) => {}
            Viewed::Game { steps, own_move: Some(own) }
                if steps.iter().any(|step| step.drawing != own) =>
            {
                self.show(own);
                let reply = move || _ = self.is_at(number).then(|| self.take(steps));
                set_timeout(reply, REPLY_DELAY);
            }
            Viewed::Game { steps, .. } => self.take(steps),
            Viewed::Refused(error) => self.stop(error),
            _ => {}
        });
    }

    fn take(self, mut steps: Vec<Step>) {
        let is_last = |step: &Step| step.terminated || step.truncated || step.fault.is_some();
        steps.truncate(steps.iter().position(is_last).map_or(steps.len(), |last| last + 1));
        let Some(last) = steps.last() else { return };
        let mut game = self.game.get_untracked();
        if game.has_begun && self.session.environment().is_some_and(|it| !super::waits(&it)) {
            let frame = |step: &Step| vec![Sprite { t: 1, drawing: step.drawing.clone() }];
            self.playback.write_value().catch_up(steps.iter().map(frame).collect());
        } else {
            self.show(last.drawing.clone());
        }
        if let Some(fault) = &last.fault {
            return self.stop(Error::new(fault.to_string()));
        }
        // The opening position comes as a step that is not played.
        game.steps += if game.has_begun { steps.len() } else { 0 };
        game.score += Step::sum(&steps, |step| step.score);
        if is_last(last) {
            game.phase = Phase::Over;
            self.allowed.set(Allowed::NONE);
            self.tallies
                .write()
                .entry(self.opponents.seated.get_untracked())
                .or_default()
                .add(game.score);
        } else {
            game.phase = Phase::ToMove;
            self.allowed.set(last.next_allowed.unwrap_or(Allowed::ALL));
        }
        self.game.set(game);
    }

    fn show(self, drawing: Drawing) {
        let mut playback = Playback::new(self.session.steps_per_second());
        playback.receive(vec![vec![Sprite { t: 0, drawing }]]);
        self.playback.set_value(playback);
    }

    fn stop(self, error: Error) {
        self.game.write().phase = Phase::Stopped;
        self.allowed.set(Allowed::NONE);
        self.fault.set(Some(error));
    }
}
