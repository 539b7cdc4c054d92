//! The gridworld's table and its optimal values, against Gymnasium's.

use std::collections::BTreeMap;

use rollick_core::exact::Solution;
use rollick_core::message::{Start, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::{Error, Experiment};
use serde_json::Value;

use super::support::assert_close;
use super::support::host::load;
use super::support::tasks::preset;

const CLIFF: &str = "env.map=['............', '............', '............', 'SCCCCCCCCCCG']";

/// With one expression of the reward, so that all cases share their kernels.
fn gridworld(set: &[&str]) -> Experiment {
    let small =
        ["learner.hidden=[4]", "learner.gamma=0.99", "env.count=64", "learner.minibatches=1"];
    let reward = [
        "reward=false",
        "reward.goal.expr=at_goal",
        "reward.fall.expr=fell",
        "reward.time.expr=1",
        "reward.up.potential=y",
    ];
    let weights = ["reward.fall.weight=0", "reward.time.weight=0", "reward.up.weight=0"];
    preset("gridworld", &[&small[..], &reward, &weights, set].concat())
}

fn solve(experiment: Experiment) -> Result<Solution, Error> {
    match load(experiment).view(View::Exact) {
        Viewed::Exact(solution) => Ok(solution),
        Viewed::Refused(error) => Err(error),
        other => panic!("{other:?}"),
    }
}

fn assert_matches(reference: &str, set: &[&str], states: usize) {
    let reference: Value = serde_json::from_str(reference).unwrap();
    let map = reference["map"]
        .as_array()
        .map_or(CLIFF.into(), |rows| format!("env.map={}", Value::from(rows.clone())));
    let experiment = gridworld(&[set, &[&map]].concat());
    let choices = &experiment.environment().choices;
    let solution = solve(experiment.clone()).unwrap();
    let [rows, columns] = [0, 1].map(|axis| reference["shape"][axis].as_u64().unwrap() as usize);
    let number = |state: &Vec<f32>| (rows - 1 - state[1] as usize) * columns + state[0] as usize;
    assert_eq!(solution.model.states.len(), states);
    assert_eq!(
        number(&solution.model.states[0]),
        reference["start_state"].as_u64().unwrap() as usize
    );

    for (place, state) in solution.model.states.iter().enumerate() {
        for (theirs, name) in reference["actions"].as_array().unwrap().iter().enumerate() {
            let ours = choices.get_index_of(name.as_str().unwrap()).unwrap();
            // By where it goes on, if it does, and by its reward.
            let (mut got, mut want) = (BTreeMap::new(), BTreeMap::new());
            for outcome in &solution.model.transitions[place][ours] {
                let next = outcome.next.map(|next| number(&solution.model.states[next as usize]));
                *got.entry((next, outcome.reward as i64)).or_insert(0.0) +=
                    f64::from(outcome.chance);
            }
            for row in reference["P"][number(state)][theirs].as_array().unwrap() {
                let next = (row[3] == false).then(|| row[1].as_u64().unwrap() as usize);
                *want.entry((next, row[2].as_f64().unwrap() as i64)).or_insert(0.0) +=
                    row[0].as_f64().unwrap();
            }
            assert!(got.keys().eq(want.keys()), "{state:?}, {name}: {got:?}, not {want:?}");
            assert_close(
                "P",
                &Vec::from_iter(got.into_values()),
                &Vec::from_iter(want.into_values()),
            );
            assert_close(
                "Q",
                &[solution.action_values[place][ours]],
                &[reference["Q"][number(state)][theirs].as_f64().unwrap()],
            );
        }
        assert_close(
            "V",
            &[solution.value(place)],
            &[reference["V"][number(state)].as_f64().unwrap()],
        );
    }
}

#[test]
fn the_gridworld_is_frozen_lake_and_cliff_walking() {
    let slip = ["env.params.slip=0.6666666666666666"];
    assert_matches(include_str!("../../../../reference/gymnasium/FrozenLake-v1.json"), &slip, 11);
    assert_matches(
        include_str!("../../../../reference/gymnasium/FrozenLake8x8-v1.json"),
        &slip,
        53,
    );
    let cliff = [
        "env.params.slip=0",
        "reward.goal.weight=0",
        "reward.time.weight=-1",
        "reward.fall.weight=-99",
    ];
    assert_matches(
        include_str!("../../../../reference/gymnasium/CliffWalking-v1.json"),
        &cliff,
        37,
    );
}

#[test]
fn played_steps_have_the_chances_of_the_table() {
    let host = load(gridworld(&["env.map=['...', '.S.', '...']", "env.params.slip=0.4"]));
    let mut counts = BTreeMap::new();
    for index in 0..300 {
        let restart = Some(Start::Episode(EpisodeId { updates: 0, index }));
        let Viewed::Drive { user, .. } =
            host.view(View::Drive { restart, actions: vec![vec![3.0]] })
        else {
            panic!()
        };
        *counts.entry([0, 1].map(|axis| user[0].next_state[axis] as u32)).or_insert(0) += 1;
    }
    assert!(counts.keys().eq(&[[0, 1], [1, 2], [2, 1]]), "{counts:?}");
    assert!(
        counts.values().zip([60, 180, 60]).all(|(got, want): (&i32, _)| (got - want).abs() < 25),
        "{counts:?}"
    );
}

#[test]
fn a_potential_shifts_the_values_and_keeps_the_best_choices() {
    let [plain, shaped] =
        ["reward.up.weight=0", "reward.up.weight=2"].map(|set| solve(gridworld(&[set])).unwrap());
    for (place, state) in plain.model.states.iter().enumerate() {
        let shifted: Vec<_> = shaped.action_values[place]
            .iter()
            .map(|value| value + 2.0 * f64::from(state[1]))
            .collect();
        let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-4;
        assert!(shifted.iter().zip(&plain.action_values[place]).all(is_close), "{state:?}");
    }
}

#[test]
fn what_rules_exact_values_out_is_named() {
    for (set, cause) in [
        ("reward.goal.expr=once(x > 1)", "reward term `goal` has memory"),
        ("reward.goal.expr=prev(bumped)", "has memory"),
        ("reward.goal.expr=prev(prev(x))", "has memory"),
        ("end.terminate=t > 5", "`end.terminate` depends on the time"),
        ("env.params.slip=[0, 0.5]", "`slip` is drawn"),
        ("env.action_delay=1", "delayed"),
    ] {
        let error =
            rollick_core::exact::check(&rollick_core::Plan::new(gridworld(&[set])).unwrap())
                .unwrap_err();
        assert!(error.message.contains(cause), "{error}");
    }
    let ranged = gridworld(&["env.params.slip=[0, 1]"]);
    assert!(solve(ranged).is_err());
}
