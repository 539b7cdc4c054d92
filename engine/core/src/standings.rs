//! Who beats whom, among the players of a game.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    pub players: Vec<Standing>,
    /// The games of each pair that has met.
    pub games: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub entrant: Entrant,
    /// On the Elo scale, where a lead of 400 wins ten games for each that it loses.
    pub rating: f32,
    /// How it did against each of the players, if the two have met.
    pub against: Vec<Option<Encounter>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Entrant {
    /// Random play, or a baseline.
    Named(String),
    /// A run's policy after so many updates.
    Past(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Encounter {
    /// The share of games with a score above 0. One of exactly 0 counts half.
    pub wins: f32,
    /// The mean score.
    pub score: f32,
}

impl Encounter {
    /// The same games from the other side, where one side's gain is the other's loss.
    pub fn reversed(self) -> Self {
        Self { wins: 1.0 - self.wins, score: 0.0 - self.score }
    }
}
