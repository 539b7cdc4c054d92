//! What people write, and what Rollick makes of it.

mod baselines;
mod client;
mod constraints;
mod docs;
mod edits;
mod environments;
mod errors;
mod expressions;
mod files;
mod fuzz;
mod games;
mod hard_rewards;
mod learners;
mod lessons;
mod limits;
mod links;
mod logs;
mod minimal;
mod observations;
mod overrides;
mod run_files;
mod spreadsheets;
mod statistics;
mod sweep_files;
mod sweeps;
mod tables;
mod teaching;
mod terminal;

use rollick_core::{Error, Experiment, Result};

/// Uses every table of the format.
const EXAMPLE: &str = r#"format = 1
name = "Balance near the middle"
seeds = 4
steps = "1M"

[env]
id = "cartpole"
count = 1024
params = { gravity = 9.8, half_length = [0.25, 1.0] }

[reward.alive]
expr = "1"
[reward.centred]
expr = """
-abs(x)
  - 0.1 * abs(x_dot)"""
weight = 0.1
[reward.upright]
potential = "cos(theta)"

[score]
expr = "abs(x) < 0.5"

[end]
truncate = "held(abs(theta) < 0.01, 100)"

[learner]
hidden = [32, 32]
activation = "tanh"
gamma = 0.99

[evaluation]
episodes = 200

[[edit]]
update = 20
set = { "reward.upright.weight" = 2 }
"#;

fn read(text: &str, sets: &[&str]) -> Result<Experiment> {
    let overrides = sets.iter().map(|set| set.parse()).collect::<Result<Vec<_>>>()?;
    Experiment::parse("test.toml", text, &overrides)
}

#[track_caller]
fn accepted(text: &str, sets: &[&str]) -> Experiment {
    read(text, sets).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn refused(text: &str, sets: &[&str]) -> Error {
    read(text, sets).expect_err(text)
}

/// A file whose first line names CartPole.
fn cartpole(rest: &str) -> String {
    format!("env.id = \"cartpole\"\n{rest}")
}

/// The text that an error underlines.
#[track_caller]
fn underlined(error: &Error) -> &str {
    let place = error.place.as_ref().unwrap_or_else(|| panic!("no place in: {error}"));
    &place.text[place.span.clone()]
}

#[track_caller]
fn assert_says(error: &Error, phrases: &[&str]) {
    let report = error.to_string();
    for phrase in phrases {
        assert!(report.contains(phrase), "`{phrase}` is not in:\n{report}");
    }
}

fn term_names(experiment: &Experiment) -> Vec<&str> {
    experiment.reward.keys().map(String::as_str).collect()
}
