//! Whole runs on tasks whose answers are known.

use std::f32::consts::TAU;

use rollick_core::experiment::LearnerKind;
use rollick_core::message::{Goal, View, Viewed};
use rollick_core::metrics::{Metrics, Stop};

use super::support::assert_close;
use super::support::host::{load, train};
use super::support::tasks::{pendulum, preset, small};

/// Checks the values that are learned from a reward of 1 at each step, with a discount of 0.9.
fn assert_learned_value(set: &[&str], want: f32) {
    let constant = [
        "reward.upright.weight=0",
        "reward.fragile.weight=0",
        "reward.alive.weight=1",
        "learner.gamma=0.9",
        "learner.learning_rate=0.02",
        "learner.anneal_steps=400000",
        "steps=400000",
        "evaluation.every=100",
    ];
    let host = load(pendulum(&[&constant, set].concat()));
    host.train(Goal::default());

    let states = vec![vec![0.0, 0.0], vec![3.0, 0.5], vec![-1.5, -0.5]];
    let viewed = host.view(View::Probe { states });
    let Viewed::Probe(steps) = viewed else { panic!("{viewed:?}") };
    assert_eq!(steps.len(), 3);
    for step in steps {
        assert!((step.value / want - 1.0).abs() < 0.005, "the value is {}, not {want}", step.value);
    }
}

#[test]
fn a_time_limit_does_not_end_the_value() {
    // A rod that barely speeds up ends its episodes in states that the critic is trained on.
    assert_learned_value(&["env.max_steps=5", "env.params.gravity=0", "env.params.mass=10"], 10.0);
}

#[test]
fn termination_ends_the_value() {
    assert_learned_value(&["env.params.mass=20"], 1.0);
}

#[test]
fn cartpole_learns_to_balance_and_as_well_from_a_reward_100_times_larger() {
    let goal = Goal { until: Some(475.0), ..Goal::default() };
    let [usual, larger] = ["reward.alive.weight=1", "reward.alive.weight=100"]
        .map(|weight| load(preset("cartpole", &[weight])).train(goal));

    assert_eq!(usual.outcomes[0].stop, Some(Stop::Reached));
    assert_eq!(larger.outcomes[0].stop, Some(Stop::Reached));
}

#[test]
fn the_scale_of_the_reward_changes_no_loss() {
    let first_losses = |weight| {
        let trained = train(pendulum(&[weight, "reward.fragile.weight=0", "steps=1"]));
        let Metrics { policy_loss, value_loss, approx_kl, .. } = trained.metrics[0];
        [policy_loss, value_loss, approx_kl].map(|loss| f64::from(loss.unwrap()))
    };
    let usual = first_losses("reward.upright.weight=1");
    for weight in ["reward.upright.weight=100", "reward.upright.weight=0.01"] {
        assert_close(weight, &first_losses(weight), &usual);
    }
}

/// A bonus that widens the deviation, and a cost that narrows it.
const PRESSURES: [&str; 2] = ["learner.entropy_coef=1", "reward.effort.weight=100"];

/// At each update, from the entropy.
fn deviations(mode: &str, pressure: &str) -> Vec<f32> {
    let bounds = ["learner.action_std=0.5", "learner.min_std=0.45", "learner.max_std=0.55"];
    let trained = train(pendulum(&[&[mode, pressure], &bounds[..]].concat()));
    let deviation = |metrics: &Metrics| (metrics.entropy.unwrap() - 0.5).exp() / TAU.sqrt();
    trained.metrics.iter().map(deviation).collect()
}

#[test]
fn a_learned_deviation_yields_to_pressure() {
    let [widened, narrowed] = PRESSURES.map(|push| deviations("learner.std_mode=learned", push)[7]);
    assert!(widened > 0.6 && narrowed < 0.4, "{widened} and {narrowed}");
}

#[test]
fn a_bounded_deviation_stops_at_its_bounds() {
    for (pressure, bound) in PRESSURES.into_iter().zip([0.55, 0.45]) {
        let deviations = deviations("learner.std_mode=bounded", pressure);
        assert_close(pressure, &deviations[4..], &[bound; 4]);
    }
}

#[test]
fn a_fixed_deviation_never_moves() {
    for pressure in PRESSURES {
        assert_close(pressure, &deviations("learner.std_mode=fixed", pressure), &[0.5; 8]);
    }
}

#[test]
fn a_policy_that_one_reward_has_made_certain_learns_the_opposite_one() {
    let is_paid = |kind: &LearnerKind| !kind.is_offline() || kind.learns_values();
    for kind in LearnerKind::ALL.into_iter().filter(is_paid) {
        let paid = |set: &[&str]| {
            let set = [set, &["learner.normalize_returns=true"]].concat();
            let terms = train(small(kind, &set)).outcomes[0].figures().unwrap().terms;
            terms.into_iter().find(|(name, _)| name == "right").unwrap().1
        };
        let (untrained, fresh) = (paid(&["learner.learning_rate=0"]), paid(&[]));
        let edit = "edit=[{ update = 48, set = { 'reward.right.weight' = 1 } }]";
        let mended = paid(&["reward.right.weight=-1000", edit, "steps=49152"]);
        assert!(
            mended - untrained > 0.5 * (fresh - untrained),
            "{kind:?}: {untrained} {fresh} {mended}"
        );
    }
}
