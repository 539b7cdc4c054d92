//! Scores with their standard errors, from episodes that any policy or baseline can play again.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::metrics::{Evaluation, Stop};
use crate::number::significant;

/// Names the episodes of an evaluation: their starts, their parameters and all their chance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EpisodeSet {
    pub seed: u32,
    /// The updates that a run with this seed has had when it plays them.
    pub updates: u32,
}

impl EpisodeSet {
    /// No run is trained, evaluated or stopped on these, whatever its seed.
    pub fn fresh(seed: u32) -> Self {
        Self { seed, updates: u32::MAX - 2 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub evaluation: Evaluation,
    /// The score of each episode, in order of index.
    pub episodes: Vec<f32>,
}

/// An evaluation has no scores if one of its steps was undefined.
pub type Scored = Result<Scores, Box<Stop>>;

impl Scores {
    /// The paired difference from `other`, which has played the same episodes.
    pub fn minus(&self, other: &Self) -> Estimate {
        let pairs = self.episodes.iter().zip(&other.episodes);
        Estimate::of(pairs.map(|(ours, theirs)| f64::from(*ours) - f64::from(*theirs)))
    }
}

/// A mean, and its standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub error: f64,
}

impl Estimate {
    /// There must be two samples or more, and they must be independent.
    pub fn of(samples: impl Iterator<Item = f64> + Clone) -> Self {
        let count = samples.clone().count() as f64;
        let mean = samples.clone().sum::<f64>() / count;
        let squares: f64 = samples.map(|sample| (sample - mean).powi(2)).sum();
        Self { mean, error: (squares / (count - 1.0) / count).sqrt() }
    }
}

impl From<&Evaluation> for Estimate {
    fn from(evaluation: &Evaluation) -> Self {
        let (mean, error) = (f64::from(evaluation.mean.score), f64::from(evaluation.score_error));
        // An error this small is only the rounding of the mean in 32 bits.
        Self { mean, error: if error < 1e-7 * mean.abs() { 0.0 } else { error } }
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ± {}", significant(self.mean, 4), significant(self.error, 2))
    }
}
