//! Each preset reaches its published score.

use rollick_core::number::significant;

use crate::training::{final_means, train};
use crate::{Check, MOST, Report};

pub(crate) const CHECKS: &[Check] = &[
    Check { name: "cartpole", run: || reaches("cartpole", 475.0) },
    Check { name: "pendulum", run: || reaches("pendulum", -175.0) },
    Check { name: "acrobot", run: || reaches("acrobot", -90.0) },
    Check { name: "mountain-car", run: || reaches("mountain-car", -115.0) },
    Check { name: "mountain-car-continuous", run: || reaches("mountain-car-continuous", 92.0) },
];

fn reaches(environment: &str, goal: f32) -> Report {
    let trained = train(&format!("env = '{environment}'"));
    let scores = trained.outcomes.iter().map(|outcome| final_means(outcome).score);
    Report {
        claim: format!("The preset scores {goal} or more"),
        seeds: scores.map(|score| (significant(score.into(), 3), score >= goal)).collect(),
        needed: MOST,
        trained,
    }
}
