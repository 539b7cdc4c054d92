//! Every learner's preset in every environment that it fits. It claims nothing, and so never fails.

use rollick_core::Environment;
use rollick_core::experiment::LearnerKind;
use rollick_core::number::significant;
use rollick_core::statistics::{Estimate, estimate, mean};

use crate::training::{SEEDS, parse, train_experiment};

/// The mean final score with its interval, and the seconds for a run.
fn cell(environment: &Environment, kind: LearnerKind) -> String {
    if !kind.fits(environment) {
        return String::new();
    }
    let experiment = parse(&format!(
        "env = '{}'\nlearner.kind = '{}'\nevaluation.every = 100000",
        environment.id,
        kind.name()
    ));
    let trained = train_experiment(experiment, Vec::new());
    let scores = (0..SEEDS.len()).map(|run| trained.last(run).score.into()).collect();
    let Estimate { value, low, high } = estimate(&[scores], mean);
    let [value, low, high] = [value, low, high].map(|number| significant(number, 3));
    let interval = if low == high { String::new() } else { format!(" ({low} to {high})") };
    let stopped = match trained.stopped() {
        0 => String::new(),
        runs => format!(", {runs} diverged"),
    };
    format!("{value}{interval}{stopped}, {:.0} s", (trained.seconds / SEEDS.len() as f64).ceil())
}

pub(crate) fn print() {
    println!("| Environment | `{}` |", LearnerKind::NAMES.join("` | `"));
    println!("|{}", " --- |".repeat(LearnerKind::ALL.len() + 1));
    for environment in Environment::all() {
        let cells = LearnerKind::ALL.map(|kind| cell(environment, kind));
        println!("| `{}` | {} |", environment.id, cells.join(" | "));
    }
}
