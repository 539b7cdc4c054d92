//! How a trained policy does under parameters other than those that it was trained with.

use serde::{Deserialize, Serialize};

use crate::experiment::Kind;
use crate::number::{between, grouped, rounded, significant};
use crate::{Error, Experiment, Result, limits};

pub const USUAL_COUNT: usize = 9;
/// The usual axis runs this many times below and above the training range.
const REACH: f64 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    pub param: String,
    pub values: Vec<f64>,
    /// The range that the policy was trained on.
    pub trained: [f64; 2],
}

impl Axis {
    /// Without `ends`, it reaches well past the training range. Steps are then equal factors, unless
    /// that range touches 0.
    pub fn new(
        experiment: &Experiment,
        param: &str,
        ends: Option<[f64; 2]>,
        count: usize,
    ) -> Result<Self> {
        let environment = experiment.environment();
        let Some((declared, trained)) =
            environment.params.get(param).zip(experiment.env.params.get(param))
        else {
            let error = Error::new(format!("{} has no parameter `{param}`", environment.name));
            return Err(error.suggesting(param, environment.params.keys().map(String::as_str)));
        };
        let ([least, most], trained) = (declared.range, trained.bounds());
        let is_log = ends.is_none() && trained[0] > 0.0;
        let usual = if is_log {
            [(trained[0] / REACH).max(least), (trained[1] * REACH).min(most)]
        } else {
            [least, most]
        };
        let [from, to] = ends.unwrap_or(usual);
        if !(least <= from && from < to && to <= most) {
            let allowed = Kind::Number(least, most).describe();
            return Err(Error::new(format!(
                "the ends of `{param}` must each be {allowed}, with the lower first"
            )));
        }
        if !(2..=limits::GRID_POINTS).contains(&count) {
            return Err(too_many());
        }
        let values = |digits| -> Vec<_> {
            let value = |step| between(from, to, step as f64 / (count - 1) as f64, is_log);
            (0..count).map(|step| rounded(value(step), digits).clamp(from, to)).collect()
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
        scores.sort_by(f64::total_cmp);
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
