//! Each preset reaches its published score.

use crate::training::train;
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[
    Check { name: "cartpole", run: || reaches("cartpole", 475.0) },
    Check { name: "pendulum", run: || reaches("pendulum", -175.0) },
    Check { name: "acrobot", run: || reaches("acrobot", -90.0) },
    Check { name: "mountain-car", run: || reaches("mountain-car", -115.0) },
    Check { name: "mountain-car-continuous", run: || reaches("mountain-car-continuous", 92.0) },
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
