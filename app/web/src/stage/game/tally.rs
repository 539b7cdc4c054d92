//! The person's results against one opponent.

use std::cmp::Ordering;

use rollick_core::number::{counted, significant};

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    won: usize,
    drawn: usize,
    lost: usize,
    score: f32,
}

impl Tally {
    /// The sign of a game's score says how it ended.
    pub(super) fn add(&mut self, score: f32) {
        self.score += score;
        *match score.partial_cmp(&0.0) {
            Some(Ordering::Greater) => &mut self.won,
            Some(Ordering::Less) => &mut self.lost,
            _ => &mut self.drawn,
        } += 1;
    }

    /// Without opponents, nobody wins or loses.
    pub(super) fn in_words(self, is_contest: bool) -> String {
        let Self { won, drawn, lost, score } = self;
        let games = won + drawn + lost;
        let results = match is_contest {
            true => format!("Won {won}, drawn {drawn}, lost {lost}"),
            false => counted(games, "game"),
        };
        match games {
            0 => results,
            _ => {
                format!("{results}; mean score {}", significant(f64::from(score) / games as f64, 3))
            }
        }
    }
}
