//! Who beats whom, among the players of a game.

use serde::{Deserialize, Serialize};

const MOST_ROUNDS: usize = 100_000;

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
    /// Random play, a baseline, or a run in a tournament.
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

/// How a run plays its game. One that is in no game has none of this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    /// Those whom its latest score is against.
    pub opponents: Vec<String>,
    /// These two are as its latest update left them.
    pub rating: Option<f32>,
    pub exploitability: Option<f32>,
}

impl Strength {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Standings {
    /// Gives the players the ratings that make all their results likeliest, under the model of Bradley and Terry.
    /// The first has 0. Each must have met another.
    pub fn fit_ratings(&mut self) {
        let games = f64::from(self.games);
        // One further game is taken as drawn, so that a player who wins them all has a finite lead.
        let share = |met: Encounter| (f64::from(met.wins) * games + 0.5) / (games + 1.0);
        let mut odds = vec![1.0; self.players.len()];
        // Zermelo's iteration, each step of which raises the likelihood.
        for _ in 0..MOST_ROUNDS {
            let mut moved = 0f64;
            for (at, player) in self.players.iter().enumerate() {
                let met = player.against.iter().zip(&odds);
                let met = met.filter_map(|(met, theirs)| Some((share((*met)?), theirs)));
                let (won, expected) = met.fold((0.0, 0.0), |(won, expected), (share, theirs)| {
                    (won + share, expected + odds[at] / (odds[at] + theirs))
                });
                odds[at] *= won / expected;
                moved = moved.max((won / expected - 1.0).abs());
            }
            if moved < 1e-9 {
                break;
            }
        }
        for (player, own) in self.players.iter_mut().zip(&odds) {
            player.rating = (400.0 * (own / odds[0]).log10()) as f32;
        }
    }
}

impl Encounter {
    /// The same games from the other side, where one side's gain is the other's loss.
    pub fn reversed(self) -> Self {
        Self { wins: 1.0 - self.wins, score: 0.0 - self.score }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_are_found_from_the_results_that_they_predict() {
        let ratings = [0.0, 400.0, -150.0, 900.0, 905.0f32];
        let standing = |own: usize| {
            let against = |other: usize| {
                let wins = 1.0 / (1.0 + 10f32.powf((ratings[other] - ratings[own]) / 400.0));
                (own != other && own + other != 1).then_some(Encounter { wins, score: 0.0 })
            };
            Standing {
                entrant: Entrant::Past(0),
                rating: 0.0,
                against: (0..5).map(against).collect(),
            }
        };
        let mut standings = Standings { players: (0..5).map(standing).collect(), games: 1_000_000 };
        standings.fit_ratings();
        for (player, rating) in standings.players.iter().zip(ratings) {
            assert!((player.rating - rating).abs() < 0.1, "{} is not {rating}", player.rating);
        }
    }
}
