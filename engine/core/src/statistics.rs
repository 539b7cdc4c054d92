//! Summaries of a few runs, with intervals from a stratified bootstrap, after Agarwal and others, "Deep
//! reinforcement learning at the edge of the statistical precipice" (2021).

use fastrand::Rng;
use serde::{Deserialize, Serialize};

const RESAMPLES: usize = 10_000;
/// In each tail.
const OUTSIDE: f64 = 0.025;

/// For each task, its runs' scores. No task is empty.
pub type Scores = [Vec<f64>];

/// With its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

fn average(numbers: &[f64]) -> f64 {
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

fn sorted(mut numbers: Vec<f64>) -> Vec<f64> {
    numbers.sort_unstable_by(f64::total_cmp);
    numbers
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}

fn task_means(scores: &Scores) -> Vec<f64> {
    scores.iter().map(|task| average(task)).collect()
}

/// The interquartile mean: of the middle half of all runs.
pub fn iqm(scores: &Scores) -> f64 {
    let all = sorted(scores.concat());
    average(&all[all.len() / 4..all.len() - all.len() / 4])
}

/// Of the tasks' means.
pub fn mean(scores: &Scores) -> f64 {
    average(&task_means(scores))
}

/// Of the tasks' means.
pub fn median(scores: &Scores) -> f64 {
    quantile(&sorted(task_means(scores)), 0.5)
}

pub fn median_run(scores: &Scores) -> f64 {
    quantile(&sorted(scores.concat()), 0.5)
}

/// How far runs fall short of a score of 1.
pub fn optimality_gap(scores: &Scores) -> f64 {
    1.0 - average(&scores.iter().flatten().map(|score| score.min(1.0)).collect::<Vec<_>>())
}

/// That a run of `x` beats one of `y` on the same task. A tie counts half.
fn chance_of_beating(x: &Scores, y: &Scores) -> f64 {
    let of_task = |(x, y): (&Vec<f64>, &Vec<f64>)| {
        let y = sorted(y.clone());
        let halves = |x: &f64| y.partition_point(|y| y < x) + y.partition_point(|y| y <= x);
        x.iter().map(halves).sum::<usize>() as f64 / (2 * x.len() * y.len()) as f64
    };
    average(&x.iter().zip(y).map(of_task).collect::<Vec<_>>())
}

fn resample(scores: &Scores, rng: &mut Rng) -> Vec<Vec<f64>> {
    // Drawn as 32 bits, so that a browser gives the same.
    scores
        .iter()
        .map(|task| task.iter().map(|_| task[rng.u32(..task.len() as u32) as usize]).collect())
        .collect()
}

/// The same scores always give the same interval.
fn bootstrap(value: f64, mut again: impl FnMut(&mut Rng) -> f64) -> Estimate {
    let mut rng = Rng::with_seed(0);
    let all = sorted((0..RESAMPLES).map(|_| again(&mut rng)).collect());
    Estimate { value, low: quantile(&all, OUTSIDE), high: quantile(&all, 1.0 - OUTSIDE) }
}

pub fn estimate(scores: &Scores, summary: fn(&Scores) -> f64) -> Estimate {
    bootstrap(summary(scores), |rng| summary(&resample(scores, rng)))
}

/// The probability of improvement of `x` over `y`, which have the same tasks.
pub fn improvement(x: &Scores, y: &Scores) -> Estimate {
    bootstrap(chance_of_beating(x, y), |rng| {
        chance_of_beating(&resample(x, rng), &resample(y, rng))
    })
}
