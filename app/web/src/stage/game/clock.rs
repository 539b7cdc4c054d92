//! Turns the keys that are held into moves, for a game that does not wait for them.

use leptos::prelude::*;
use rollick_core::Environment;

use super::table::{Phase, Table};
use crate::stage::drive::driver::MOST_STEPS_AT_ONCE;
use crate::stage::drive::keys;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    table: Table,
    /// The keys that are held, in the order they were pressed.
    pub(super) down: RwSignal<Vec<String>>,
    /// The keys that were down at any time since the last step, so that a quick tap counts.
    pressed: StoredValue<Vec<String>>,
    /// Steps whose time has come.
    owed: StoredValue<f32>,
    sent: StoredValue<usize>,
}

impl Clock {
    pub(super) fn new(table: Table) -> Self {
        let (down, pressed, owed, sent) = Default::default();
        Self { table, down, pressed, owed, sent }
    }

    /// The first press starts the game. In a game of turns, each is one move.
    pub(super) fn press(self, environment: &Environment) {
        self.pressed.set_value(self.down.get_untracked());
        if environment.has_turns() || !self.table.game.read_untracked().has_begun {
            self.owed.set_value(0.0);
            self.send(environment, 1);
        }
    }

    pub(super) fn advance(self, environment: &Environment, steps: f32) {
        let game = self.table.game.get_untracked();
        // What a step allows is known only once the one before has been answered.
        let most = if environment.action_mask { 1.0 } else { MOST_STEPS_AT_ONCE };
        let owed = (self.owed.get_value() + steps).min(most);
        let is_due = game.has_begun && game.phase == Phase::ToMove && owed >= 1.0;
        self.owed.set_value(if is_due { owed.fract() } else { owed });
        if is_due {
            self.send(environment, owed as usize);
        }
    }

    fn send(self, environment: &Environment, count: usize) {
        let mut down = std::mem::take(&mut *self.pressed.write_value());
        down.extend(self.down.get_untracked());
        let (first, allowed) = (self.sent.get_value(), self.table.allowed.get_untracked());
        self.sent.set_value(first + count);
        let action = |step| keys::action(environment, &down, step, allowed);
        self.table.play((first..first + count).map(action).collect());
    }
}
