//! The experiments that tests run.

use std::sync::Arc;

use rollick_core::experiment::{self, Constraint, Experience, LearnerKind, Override, Term};
use rollick_core::{Environment, Experiment, Plan};

/// The probe's state, which is also its observation.
pub(crate) const PROBE_STATE: [&str; 5] = ["origin", "clock", "wander", "drawn", "wave"];
pub(crate) const PENDULUM_UPDATE_STEPS: u32 = 4_000;
pub(crate) const SMALL_UPDATE_STEPS: u32 = 512;
/// An edit of `small` after which a stored transition needs more room.
pub(crate) const MORE_TERMS: &str = "reward = { a.expr = '1', b.expr = 't', c.expr = 'theta' }";

#[derive(Clone, Copy)]
pub(crate) enum Actions {
    Choices(usize),
    /// Choices of which `probe.wgsl` allows only some.
    Masked(usize),
    /// Each from -1 to 1, so that the policy's units are the environment's.
    Controls(usize),
}

/// On the probe environment. Until `change` says otherwise, networks are the reference data's
/// 5-16-16-n, an update is one minibatch, and observations and rewards reach the learner raw.
pub(crate) fn probe(actions: Actions, change: impl FnOnce(&mut Experiment)) -> Plan {
    let (table, count, fields) = match actions {
        Actions::Choices(count) | Actions::Masked(count) => ("choices", count, ""),
        Actions::Controls(count) => ("controls", count, "range = [-1, 1]\nkeys = ['a', 'd']\n"),
    };
    let is_masked = matches!(actions, Actions::Masked(_));
    let mut toml = format!("action_mask = {is_masked}\n{}", include_str!("probe.toml"));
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

/// `small.toml`, on the mountain car for a learner that needs choices, and else on the pendulum. The action
/// that `right` pays most for depends on the observation, and episodes differ in length. A learner that can
/// keep a constraint has one.
pub(crate) fn small(kind: LearnerKind, set: &[&str]) -> Experiment {
    let task = match kind.spec().actions {
        experiment::Actions::Discrete => [
            "env.id=mountain-car",
            "reward.right.expr=action == if(prev(position) < -0.5, 0, 2)",
            "end.terminate=goal > 0.55 or abs(velocity) > 0.005",
        ],
        _ => [
            "env.id=pendulum",
            "reward.right.expr=-(torque - sin(prev(theta)))^2",
            "end.terminate=mass > 10 or abs(theta_dot) > 2",
        ],
    };
    let own: &[_] = match kind.spec().experience {
        Experience::Rollout if kind.spec().keeps_constraints => &[
            "learner={ horizon = 8, minibatches = 4 }",
            "constraint.effort={ expr = 'torque^2', limit = 1 }",
        ],
        Experience::Episodes => &["learner={ minibatches = 2, kl_coef = 0.001 }"],
        Experience::Rollout => &[
            "learner={ horizon = 8, minibatches = 8, epsilon_steps = 10000, normalize_returns = false }",
        ],
        Experience::Replay => &[
            "learner={ horizon = 8, minibatches = 16, minibatch_size = 32, replay_size = 8192 }",
            "learner={ target_rate = 0.1, normalize_returns = false }",
            // Eight units are too few for a critic that must know the best action.
            "learner={ hidden = [16], activation = 'relu' }",
        ],
        Experience::Returns => &["learner={ group_size = 2 }"],
        Experience::Log => &[
            "learner={ horizon = 8, minibatch_size = 32, hidden = [16], activation = 'relu' }",
            "learner={ target_rate = 0.1, log_share = 1, replay_size = 256 }",
        ],
    };
    // In the text, since a change of learner would load its preset.
    let text = format!("{}kind = '{}'", include_str!("small.toml"), kind.name());
    let sets = overrides(&[&task, own, set].concat());
    let mut experiment = Experiment::parse("small.toml", &text, &sets).unwrap();
    // Each of an offline learner's steps is one of the optimiser, so it has as many updates with fewer.
    if kind.is_offline() {
        (experiment.steps, experiment.env.count) =
            (experiment.steps / 32, experiment.env.count / 32);
    }
    experiment
}

pub(crate) fn preset(id: &str, set: &[&str]) -> Experiment {
    Experiment::preset(id, &overrides(set)).unwrap()
}

fn overrides(set: &[&str]) -> Vec<Override> {
    set.iter().map(|text| text.parse().unwrap()).collect()
}
