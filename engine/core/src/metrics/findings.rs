//! Alerts and hints, as they are reported and stored. `advice` finds them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Episode;
use crate::number::significant;

/// Evidence that a run is paid more for doing worse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    pub kind: AlertKind,
    /// The term that brings most of the gain.
    pub term: String,
    pub steps: u64,
    /// The score that the present one is compared with.
    pub score_before: f32,
    pub score: f32,
    /// Both at the present weights.
    pub return_before: f32,
    pub episodic_return: f32,
    /// An evaluation episode that shows it.
    pub episode: Episode,
}

impl fmt::Display for Alert {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [return_before, episodic_return, score_before, score] =
            [self.return_before, self.episodic_return, self.score_before, self.score]
                .map(|number| significant(number.into(), 3));
        write!(f, "The return rose from {return_before} to {episodic_return} while the score ")?;
        match self.kind {
            AlertKind::ScoreFell => write!(f, "fell from {score_before} to {score}.")?,
            AlertKind::ScoreNeverRose => write!(f, "is {score}, no better than untrained.")?,
        }
        write!(f, " Most of the gain comes from `{}`.", self.term)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    /// The score has fallen from its best.
    ScoreFell,
    /// The score never left the untrained policy's level.
    ScoreNeverRose,
}

/// Advice about an experiment. It never stops anything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub kind: HintKind,
    pub term: Option<String>,
    pub message: String,
}

impl Hint {
    /// Whether they are about the same mistake, whatever their words.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.kind, &self.term) == (other.kind, &other.term)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HintKind {
    AlwaysZero,
    Dominant,
    MostlyNegative,
    Collapsed,
    NoReward,
    LateEdit,
    NothingToObserve,
    IdleSetting,
    UnsuitedLearner,
}
