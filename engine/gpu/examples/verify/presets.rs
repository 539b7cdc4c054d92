//! Each preset reaches its published score.

use crate::training::{train, train_ten};
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[
    Check { name: "cartpole", run: || reaches("cartpole", 475.0) },
    Check { name: "pendulum", run: || reaches("pendulum", -175.0) },
    Check { name: "acrobot", run: || reaches("acrobot", -90.0) },
    Check { name: "mountain-car", run: || reaches("mountain-car", -115.0) },
    Check { name: "mountain-car-continuous", run: || reaches("mountain-car-continuous", 92.0) },
    Check { name: "zoo-cartpole", run: || averages("cartpole", 500.0) },
    Check { name: "zoo-pendulum", run: || averages("pendulum", -150.0) },
    Check { name: "zoo-acrobot", run: || averages("acrobot", -73.0) },
    Check { name: "zoo-mountain-car", run: || averages("mountain-car", -100.0) },
    Check {
        name: "zoo-mountain-car-continuous",
        run: || averages("mountain-car-continuous", 96.0),
    },
    Check { name: "world-lander", run: || reaches("lander", 0.9) },
    Check { name: "world-navigate", run: || reaches("navigate", 0.9) },
    Check { name: "world-point-maze", run: || reaches("point-maze", 0.9) },
    Check { name: "world-gridworld", run: || reaches("gridworld", 0.99) },
];

fn reaches(environment: &str, goal: f32) -> Report {
    let trained = train(&format!("env = '{environment}'"));
    // One false alert fails the check, however many seeds reach the score.
    let is_quiet = trained.alerts.is_empty();
    Report::new(
        format!("The preset scores {goal} or more, with no alert"),
        trained,
        |trained, run| {
            let score = trained.last(run).score;
            (figure(score), score >= goal && is_quiet)
        },
    )
}

/// The claim is of the mean, so every seed meets it or none does.
fn averages(environment: &str, goal: f32) -> Report {
    let trained = train_ten(&format!("env = '{environment}'"));
    let mean =
        (0..trained.runs()).map(|run| trained.last(run).score).sum::<f32>() / trained.runs() as f32;
    let claim = format!("The mean of ten seeds, {mean:.2}, is {goal} or more");
    Report::new(claim, trained, |trained, run| (figure(trained.last(run).score), mean >= goal))
}
