//! The experiments that tests run.

use std::sync::Arc;

use rollick_core::experiment::{Constraint, Override, Term};
use rollick_core::{Environment, Experiment, Plan};

/// The probe's state, which is also its observation.
pub(crate) const PROBE_STATE: [&str; 5] = ["origin", "clock", "wander", "drawn", "wave"];
pub(crate) const PENDULUM_UPDATE_STEPS: u32 = 4_000;

#[derive(Clone, Copy)]
pub(crate) enum Actions {
    Choices(usize),
    /// Each from -1 to 1, so that the policy's units are the environment's.
    Controls(usize),
}

/// On the probe environment. Until `change` says otherwise, networks are the reference data's
/// 5-16-16-n, an update is one minibatch, and observations and rewards reach the learner raw.
pub(crate) fn probe(actions: Actions, change: impl FnOnce(&mut Experiment)) -> Plan {
    let (table, count, fields) = match actions {
        Actions::Choices(count) => ("choices", count, ""),
        Actions::Controls(count) => ("controls", count, "range = [-1, 1]\nkeys = ['a', 'd']\n"),
    };
    let mut toml = String::from(include_str!("probe.toml"));
    toml.extend(PROBE_STATE.map(|name| format!("[observation.{name}]\ndoc = ''\n")));
    toml.extend((0..count).map(|index| format!("[{table}.act{index}]\ndoc = ''\n{fields}")));
    let environment = Environment::new("probe", &toml, include_str!("probe.wgsl")).unwrap();

    let mut experiment = Experiment::default();
    experiment.score.expr = "1".into();
    experiment.learner.hidden = vec![16, 16];
    experiment.learner.minibatches = 1;
    experiment.learner.normalize_observations = false;
    experiment.learner.normalize_returns = false;
    change(&mut experiment);
    Plan::with_environment(experiment, Arc::new(environment)).unwrap()
}

pub(crate) fn add_term(experiment: &mut Experiment, name: &str, expr: &str) {
    experiment.reward.insert(name.into(), Term { expr: Some(expr.into()), ..Term::default() });
}

pub(crate) fn add_constraint(experiment: &mut Experiment, name: &str, expr: &str) {
    let constraint = Constraint { expr: expr.into(), ..Constraint::default() };
    experiment.constraint.insert(name.into(), constraint);
}

/// `pendulum.toml`, with each `KEY=VALUE` set.
pub(crate) fn pendulum(set: &[&str]) -> Experiment {
    Experiment::parse("pendulum.toml", include_str!("pendulum.toml"), &overrides(set)).unwrap()
}

pub(crate) fn preset(id: &str, set: &[&str]) -> Experiment {
    Experiment::preset(id, &overrides(set)).unwrap()
}

fn overrides(set: &[&str]) -> Vec<Override> {
    set.iter().map(|text| text.parse().unwrap()).collect()
}
