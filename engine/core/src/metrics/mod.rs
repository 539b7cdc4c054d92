//! What training reports. Terms are stored unweighted, so history can be priced at any weights.

mod findings;
mod measures;

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::findings::{Alert, AlertKind, Hint, HintKind};
pub use self::measures::*;
use crate::number::significant;
use crate::order::Order;
use crate::returns::Returns;
use crate::standings::Strength;

/// Sums over an episode, or their means over several. All are undiscounted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub score: f32,
    /// In steps.
    pub length: f32,
    /// Unweighted, in the order of the reward's terms.
    pub terms: Vec<f32>,
    /// Of each constraint, by its name.
    #[serde(default)]
    pub costs: Measures,
}

impl Totals {
    pub fn weighted(&self, weights: &[f64]) -> impl Iterator<Item = f64> {
        self.terms.iter().zip(weights).map(|(sum, weight)| f64::from(*sum) * weight)
    }

    pub fn episodic_return(&self, weights: &[f64]) -> f64 {
        self.weighted(weights).fold(0.0, |sum, term| sum + term)
    }
}

/// A reward's term names and paid weights at one moment, in order.
pub type Prices = IndexMap<String, f64>;

/// What every run gave at one point of training.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report<T> {
    /// Updates done so far.
    pub updates: u32,
    /// The steps that each run has played.
    pub steps_by_run: Vec<u64>,
    /// Time spent training, less compiling, evaluating, viewing and pauses.
    pub seconds: f64,
    pub prices: Prices,
    /// `None` for a run that has stopped, or that waits for the others.
    pub runs: Vec<Option<T>>,
}

impl<T> Report<T> {
    /// Each run that has a result, with its number and its steps.
    pub fn results(&self) -> impl Iterator<Item = (u32, u64, &T)> {
        let runs = (0..).zip(&self.steps_by_run).zip(&self.runs);
        runs.filter_map(|((run, steps), result)| Some((run, *steps, result.as_ref()?)))
    }

    /// The mean over those runs.
    pub fn steps(&self) -> u64 {
        mean_steps(self.results().map(|(_, steps, _)| steps))
    }
}

/// 0 of none.
pub fn mean_steps(steps: impl Iterator<Item = u64>) -> u64 {
    let (count, sum) = steps.fold((0, 0), |(count, sum), steps| (count + 1, sum + steps));
    sum / count.max(1)
}

/// One update of every run.
pub type Progress = Report<Metrics>;

/// One update of one run. Losses are means over its minibatches, where the learner has them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Metrics {
    /// Means over the training episodes that ended in this update, if any did. These episodes
    /// have exploration noise, and began under older policies.
    pub episodes: Option<Totals>,
    pub episode_count: u32,
    /// Each term's mean absolute value in a step, unweighted.
    pub term_sizes: Vec<f32>,
    /// The share of steps whose reward was negative.
    pub negative_share: f32,
    pub policy_loss: Option<f32>,
    pub value_loss: Option<f32>,
    pub entropy: Option<f32>,
    pub approx_kl: Option<f32>,
    pub clipfrac: Option<f32>,
    pub explained_variance: Option<f32>,
    pub measures: Measures,
}

/// Names the start of an evaluation episode, so that any policy can play it again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EpisodeId {
    /// Updates done at the evaluation.
    pub updates: u32,
    pub index: u32,
}

impl EpisodeId {
    /// For a demonstration. No evaluation has this start, and it reads the rows of a table that training reads, so a
    /// clone is never tested on what it was shown.
    pub fn demonstrated(index: u32) -> Self {
        Self { updates: u32::MAX - 1, index }
    }

    pub fn is_demonstrated(self) -> bool {
        self == Self::demonstrated(self.index)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Episode {
    pub id: EpisodeId,
    pub totals: Totals,
}

/// One evaluation of every run.
pub type Evaluations = Report<Evaluation>;

/// Fresh episodes of one run's deterministic policy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    pub mean: Totals,
    /// The standard error of the mean score.
    pub score_error: f32,
    /// They are at the weights of that moment. A run file of an earlier release has none.
    pub returns: Option<Returns>,
    /// By score.
    pub best: Episode,
    pub typical: Episode,
    pub worst: Episode,
}

/// Why a run ended before its last step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// An evaluation reached the score that was asked for.
    Reached,
    /// A step gave a number that is undefined or not finite. It never reached the weights.
    BadStep {
        /// Such as "reward term `upright`".
        culprit: String,
        /// Such as "took the log of a number that is not positive".
        cause: String,
        /// The step's number within its episode, counted from 1; 0 is the reset.
        t: u32,
        /// After the step.
        state: IndexMap<String, f32>,
    },
    /// A loss or gradient was not finite. It never reached the weights.
    Diverged,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Reached => write!(f, "it reached the score"),
            Self::BadStep { culprit, cause, t, state } => {
                write!(f, "{culprit} {cause}, at t = {t}")?;
                for (name, value) in state {
                    write!(f, ", {name} = {}", significant(f64::from(*value), 4))?;
                }
                Ok(())
            }
            Self::Diverged => write!(
                f,
                "the loss grew past what a 32-bit number holds; \
                 lower the reward's weights or `learner.learning_rate`"
            ),
        }
    }
}

/// How a run stands when training ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub seed: u32,
    pub updates: u32,
    /// Those that it played.
    pub steps: u64,
    /// The latest evaluation that ended, with the prices of its time.
    pub evaluation: Option<(Evaluation, Prices)>,
    pub stop: Option<Stop>,
    pub alerts: Vec<Alert>,
    pub weights_sha256: String,
    pub strength: Strength,
}

/// A run's score, return, weighted terms and costs.
pub struct Figures {
    pub score: f64,
    pub score_error: f64,
    pub episodic_return: f64,
    pub terms: Vec<(String, f64)>,
    pub costs: Measures,
}

impl Outcome {
    /// If it has been evaluated.
    pub fn figures(&self) -> Option<Figures> {
        let (evaluation, prices) = self.evaluation.as_ref()?;
        let weights: Vec<_> = prices.values().copied().collect();
        Some(Figures {
            score: evaluation.mean.score.into(),
            score_error: evaluation.score_error.into(),
            episodic_return: evaluation.mean.episodic_return(&weights),
            terms: prices.keys().cloned().zip(evaluation.mean.weighted(&weights)).collect(),
            costs: evaluation.mean.costs.clone(),
        })
    }

    /// What stopped the run, if something went wrong.
    pub fn failure(&self) -> Option<&Stop> {
        self.stop.as_ref().filter(|stop| **stop != Stop::Reached)
    }
}

/// One evaluation's score, on a run's learning curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub updates: u32,
    pub steps: u64,
    pub score: f32,
}

/// One run of a sweep or a file, as far as it has come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunResult {
    /// Its place among all runs.
    pub run: u32,
    pub outcome: Outcome,
    pub curve: Vec<Point>,
    pub is_finished: bool,
}

impl RunResult {
    /// A run that failed has none, whatever it had reached.
    pub fn score(&self) -> Option<f64> {
        let (evaluation, _) = self.outcome.evaluation.as_ref()?;
        self.outcome.failure().is_none().then_some(evaluation.mean.score.into())
    }
}

/// The mean and the range of one measure over several runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Spread {
    pub fn of<T, N: Into<f64>>(runs: &[T], measure: impl Fn(&T) -> N) -> Self {
        let values = || runs.iter().map(|run| measure(run).into());
        Self {
            mean: values().sum::<f64>() / runs.len() as f64,
            low: values().fold(f64::NAN, f64::min),
            high: values().fold(f64::NAN, f64::max),
        }
    }

    /// The learning curve of several runs, by their mean steps at each evaluation.
    pub fn curve<'a>(points: impl Iterator<Item = &'a Point>) -> Vec<(f64, Self)> {
        let mut points: Vec<_> = points.collect();
        points.order_by_key(|point| point.updates);
        let spread = |same: &[&Point]| {
            let steps = mean_steps(same.iter().map(|point| point.steps));
            (steps as f64, Self::of(same, |point| point.score))
        };
        points.chunk_by(|a, b| a.updates == b.updates).map(spread).collect()
    }

    pub fn times(self, factor: f64) -> Self {
        let (a, b) = (self.low * factor, self.high * factor);
        Self { mean: self.mean * factor, low: a.min(b), high: a.max(b) }
    }
}
