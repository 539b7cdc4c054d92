//! How a trained policy does under parameters, delays and noise other than those that it was trained with.

mod condition;

use serde::{Deserialize, Serialize};

pub use self::condition::Condition;
use crate::experiment::Kind;
use crate::number::{between, grouped, rounded, significant};
use crate::order::Order;
use crate::{Error, Experiment, Result, limits};

pub const USUAL_COUNT: usize = 9;
/// The usual axis runs this many times below and above the training range.
const REACH: f64 = 4.0;
/// The usual axes of delay and of noise run from 0 to at least these.
const USUAL_DELAY: f64 = 8.0;
const USUAL_NOISE: f64 = 0.2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// The name of a `Condition`.
    pub param: String,
    pub values: Vec<f64>,
    /// The range that the policy was trained on.
    pub trained: [f64; 2],
}

impl Axis {
    /// Without `ends`, it reaches well past the training range. A parameter's steps are then equal
    /// factors, unless that range touches 0. Delays are whole, so there may be fewer than `count`.
    pub fn new(
        experiment: &Experiment,
        param: &str,
        ends: Option<[f64; 2]>,
        count: usize,
    ) -> Result<Self> {
        let (environment, condition) =
            (experiment.environment(), Condition::named(experiment, param)?);
        let param = param.trim_start_matches("env.params.");
        let (kind, trained) =
            (condition.kind(&environment), condition.trained(&experiment.env, &environment));
        let ([least, most], is_whole) = match kind {
            Kind::Whole(least, most) => ([least as f64, most as f64], true),
            Kind::Number(least, most) => ([least, most], false),
            _ => unreachable!("a condition is a number"),
        };
        let is_log = ends.is_none() && trained[0] > 0.0 && matches!(condition, Condition::Param(_));
        let beyond = |at_least: f64| (trained[1] * REACH).max(at_least).min(most);
        let [from, to] = ends.unwrap_or(match condition {
            Condition::Param(_) if is_log => [(trained[0] / REACH).max(least), beyond(least)],
            Condition::Param(_) => [least, most],
            Condition::Delay => [0.0, beyond(USUAL_DELAY)],
            Condition::Noise | Condition::NoiseOf(_) => [0.0, beyond(USUAL_NOISE)],
        });
        let has_fraction = from.fract() != 0.0 || to.fract() != 0.0;
        if !(least <= from && from < to && to <= most) || is_whole && has_fraction {
            let allowed = kind.describe();
            return Err(Error::new(format!(
                "the ends of `{param}` must each be {allowed}, with the lower first"
            )));
        }
        if !(2..=limits::GRID_POINTS).contains(&count) {
            return Err(too_many());
        }
        let count = if is_whole { count.min((to - from) as usize + 1) } else { count };
        let values = |digits| -> Vec<_> {
            let value = |step| between(from, to, step as f64 / (count - 1) as f64, is_log);
            let round = |value: f64| if is_whole { value.round() } else { rounded(value, digits) };
            (0..count).map(|step| round(value(step)).clamp(from, to)).collect()
        };
        let values = (3..16)
            .map(values)
            .find(|values| values.is_sorted_by(|a, b| a < b))
            .ok_or_else(too_many)?;
        Ok(Self { param: param.into(), values, trained })
    }

    /// Whether a value lies in the training range, or is the nearest to one that falls between two.
    pub fn is_trained(&self, place: usize) -> bool {
        let [low, high] = self.trained;
        let distance = |value: &f64| (value - value.clamp(low, high)).abs();
        let is_covered = self.values[0] <= high && low <= self.values[self.values.len() - 1];
        is_covered
            && self.values.iter().all(|other| distance(&self.values[place]) <= distance(other))
    }
}

fn too_many() -> Error {
    Error::new(format!(
        "a grid needs one or two different parameters, and 2 to {} points in all",
        grouped(limits::GRID_POINTS as u64)
    ))
}

/// Each point's value on each axis. The first axis changes fastest.
pub fn points(axes: &[Axis]) -> Result<Vec<Vec<f64>>> {
    let count = axes.iter().fold(1, |count: usize, axis| count.saturating_mul(axis.values.len()));
    match axes {
        _ if !(2..=limits::GRID_POINTS).contains(&count) => Err(too_many()),
        [only] => Ok(only.values.iter().map(|x| vec![*x]).collect()),
        [across, up] if across.param != up.param => {
            Ok(up.values.iter().flat_map(|y| across.values.iter().map(|x| vec![*x, *y])).collect())
        }
        _ => Err(too_many()),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Robustness {
    pub axes: Vec<Axis>,
    /// The mean at each of `points`, unless a step there was undefined.
    pub scores: Vec<Option<f32>>,
    /// What was undefined at the first such point.
    pub fault: Option<String>,
}

/// Over the points that have a score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Figures {
    pub mean: f64,
    pub worst: f64,
    /// The mean of the worst tenth, rounded up to whole points.
    pub worst_tenth: f64,
    pub best: f64,
}

impl Robustness {
    pub fn is_trained(&self, point: usize) -> bool {
        let across = self.axes[0].values.len();
        self.axes
            .iter()
            .zip([point % across, point / across])
            .all(|(axis, place)| axis.is_trained(place))
    }

    pub fn figures(&self) -> Option<Figures> {
        let mut scores: Vec<_> = self.scores.iter().flatten().copied().map(f64::from).collect();
        scores.order_by(f64::total_cmp);
        let mean = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len() as f64;
        let (worst, best) = (*scores.first()?, *scores.last()?);
        Some(Figures {
            mean: mean(&scores),
            worst,
            worst_tenth: mean(&scores[..scores.len().div_ceil(10)]),
            best,
        })
    }

    pub fn describe(&self) -> String {
        let fault = self.fault.as_deref().unwrap_or("a step was undefined");
        let Some(Figures { mean, worst, worst_tenth, .. }) = self.figures() else {
            return format!("No point of the grid has a score: {fault}.");
        };
        let [mean, worst, worst_tenth] =
            [mean, worst, worst_tenth].map(|score| significant(score, 4));
        let left_out = match self.scores.iter().filter(|score| score.is_none()).count() {
            0 => String::new(),
            count => format!(" That leaves out {count}, where {fault}."),
        };
        format!(
            "Over the grid, the mean score is {mean}, the worst tenth averages {worst_tenth}, and the worst is {worst}.{left_out}"
        )
    }
}
