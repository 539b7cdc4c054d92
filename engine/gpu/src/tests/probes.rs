//! Each learner, on tasks whose answers are known.

use rollick_core::experiment::LearnerKind::{self, Es, Grpo, Ppo, Pqn, Sac};
use rollick_core::message::{Command, Event, Goal, Step, View, Viewed};
use rollick_core::metrics::{EPSILON, EQUAL_GROUPS, Metrics, REPLAY_STORED, multiplier_of};

use super::support::host::{Host, load, train};
use super::support::tasks::{MORE_TERMS, SMALL_UPDATE_STEPS, small};
use super::support::{assert_close, mean};

const CONSTANT: [&str; 2] = ["reward.right.weight=0", "reward.alive.weight=1"];
/// The entropy to come is part of SAC's values, unless it has no weight.
const COLD: [&str; 2] = ["learner.temperature=1e-6", "learner.target_entropy=-20"];
const LONG: [&str; 3] = ["steps=76800", "learner.anneal_steps=76800", "evaluation.every=1000"];

/// Nothing moves much, so episodes end in states like those that they start in.
fn still(kind: LearnerKind) -> [&'static str; 2] {
    ["env.params.gravity=0", if kind == Pqn { "env.params.power=0" } else { "env.params.mass=10" }]
}

/// Every episode terminates at its first step.
fn one_step(kind: LearnerKind) -> &'static str {
    if kind == Pqn { "env.params.goal=0.6" } else { "env.params.mass=20" }
}

/// At one state on each side.
fn probe(host: &Host, kind: LearnerKind) -> Vec<Step> {
    let sides = if kind == Pqn { [-0.57, -0.43] } else { [-1.5, 1.5] };
    match host.view(View::Probe { states: sides.map(|side| vec![side, 0.0]).into() }) {
        Viewed::Probe(steps) if steps.len() == 2 => steps,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_value(host: &Host, kind: LearnerKind, want: f32, tolerance: f32) {
    for Step { value, .. } in probe(host, kind) {
        assert!((value / want - 1.0).abs() < tolerance, "{kind:?} values {value}, not {want}");
    }
}

/// The value of a reward of 1 at each step must go on past a time limit, and end at a termination.
pub(crate) fn assert_discounts_until_termination(kind: LearnerKind, set: &[&str]) {
    for (ending, want) in [(&still(kind)[..], 5.0), (&[one_step(kind)], 1.0)] {
        let host = load(small(kind, &[&CONSTANT, &LONG[..], set, ending].concat()));
        host.train(Goal::default());
        assert_value(&host, kind, want, 0.02);
    }
}

#[test]
fn a_time_limit_does_not_end_a_q_value_and_termination_does() {
    assert_discounts_until_termination(Pqn, &[]);
    assert_discounts_until_termination(Sac, &COLD);
}

/// Checks the action that is learned on each side, and returns each update's metrics.
pub(crate) fn solve_bandit(kind: LearnerKind, set: &[&str], best: [f32; 2]) -> Vec<Metrics> {
    let host = load(small(kind, &[&LONG[..], &[one_step(kind)], set].concat()));
    let metrics = host.train(Goal::default()).metrics;
    for (step, best) in probe(&host, kind).iter().zip(best) {
        assert!((step.action[0] - best).abs() < 0.2, "{:?}, not {best}", step.action);
    }
    metrics
}

#[test]
fn grpo_finds_the_best_action_for_each_observation() {
    solve_bandit(Grpo, &[], [-1.0, 1.0]);
}

#[test]
fn grpo_takes_returns_that_differ_by_rounding_as_equal() {
    let cancelling = "reward.cancelling.expr='(3 + theta) - theta'";
    let metrics =
        train(small(Grpo, &[&CONSTANT[..], &[cancelling, one_step(Grpo)]].concat())).metrics;
    assert!(!metrics.is_empty() && metrics.iter().all(|one| one.measures[EQUAL_GROUPS] == 1.0));
}

#[test]
fn es_finds_the_best_action_for_each_observation() {
    // An update is only one step of its optimiser.
    solve_bandit(Es, &["steps=307200", "learner.anneal_steps=307200"], [-1.0, 1.0]);
}

#[test]
fn pqn_finds_the_best_action_for_each_observation_and_strays_from_it_at_the_rate_epsilon() {
    let metrics = solve_bandit(Pqn, &["learner.epsilon_steps=60000"], [0.0, 2.0]);
    for stretch in metrics[30..].chunks(30) {
        let epsilon = mean(stretch.iter().map(|one| one.measures[EPSILON].into()));
        let right = mean(stretch.iter().map(|one| one.episodes.as_ref().unwrap().terms[1].into()));
        // One random choice in three is right.
        assert!((right - (1.0 - epsilon * 2.0 / 3.0)).abs() < 0.03, "{right} at {epsilon}");
    }
    assert_close("epsilon", &[0, 149].map(|update| metrics[update].measures[EPSILON]), &[1.0, 0.2]);
}

#[test]
fn sac_finds_the_best_action_for_each_observation_at_its_target_entropy() {
    let metrics = solve_bandit(Sac, &["learner.target_entropy=-1.5"], [-1.0, 1.0]);
    let entropy = mean(metrics[100..].iter().map(|one| one.entropy.unwrap().into()));
    assert!((entropy + 1.5).abs() < 0.1, "the entropy is {entropy}");
}

/// In rollouts, after each update.
fn stored(metrics: &[Metrics]) -> Vec<u32> {
    metrics.iter().map(|one| one.measures[REPLAY_STORED] as u32 / SMALL_UPDATE_STEPS).collect()
}

#[test]
fn sac_pays_old_transitions_at_a_new_weight() {
    let with = |set: &[&str]| small(Sac, &[&CONSTANT, &COLD, &[one_step(Sac)][..], set].concat());
    let host = load(with(&[]));
    let before = stored(&host.train(Goal::default()).metrics);
    assert!(
        before.into_iter().eq((1..=24).map(|update| update.min(16))),
        "it fills and stays full"
    );

    let edit = Command::Edit(with(&["reward.alive.weight=-1", "steps=14336"]).into());
    host.obey(edit, |event| matches!(event, Event::Edited { .. }));
    assert_eq!(stored(&host.train(Goal::default()).metrics), [16; 4]);
    // Three quarters of the buffer are older than the edit. At their old weight, the value would be 0.5.
    assert_value(&host, Sac, -1.0, 0.4);
}

#[test]
fn sac_forgets_its_transitions_only_when_an_edit_makes_them_untrue() {
    for (set, want) in [
        ("learner.gamma = 0.5", [1, 2, 3, 4]),
        ("reward.right.enabled = false", [1, 2, 3, 4]),
        ("env.params.gravity = 5", [1, 2, 1, 2]),
        ("reward.alive.expr = '2'", [1, 2, 1, 2]),
        (MORE_TERMS, [1, 2, 1, 2]),
    ] {
        let edit = format!("edit=[{{ update = 2, set.{set} }}]");
        assert_eq!(stored(&train(small(Sac, &["steps=2048", &edit])).metrics), want, "{set}");
    }
}

/// Unconstrained, the torque would be sin θ and an episode's effort 4. Under a limit of 4 a², the best
/// torque is a sin θ, and a unit of effort is worth (1 - a) / a of the reward.
#[test]
fn a_constraint_holds_a_cost_at_its_limit_and_a_slack_one_has_no_price() {
    let settled = |changes: &[&str]| {
        let set = [
            &still(Ppo)[..],
            &LONG,
            changes,
            &[
                "constraint.effort.integral=0.5",
                "learner.action_std=0.05",
                "learner.std_mode=fixed",
            ],
        ];
        let metrics = train(small(Ppo, &set.concat())).metrics.split_off(100);
        let cost = |one: &Metrics| one.episodes.as_ref().unwrap().costs["effort"].into();
        let price = |one: &Metrics| one.measures[&multiplier_of("effort")].into();
        (mean(metrics.iter().map(cost)), mean(metrics.iter().map(price)))
    };
    let (cost, price) = settled(&[]);
    assert!((cost - 1.0).abs() < 0.1, "the cost is {cost}");
    assert!((0.7..1.4).contains(&price), "the price is {price}");
    // Nothing is kept of a cost in other units.
    let (cost, price) = settled(&[
        "constraint.effort.expr=1e6 * torque^2",
        "edit=[{ update = 2, set.constraint.effort.expr = 'torque^2' }]",
    ]);
    assert!((cost - 1.0).abs() < 0.1, "after an edit, a cost of {cost} at a price of {price}");
    let (cost, price) = settled(&["constraint.effort.limit=20"]);
    assert!(cost > 3.0 && price == 0.0, "a cost of {cost} at a price of {price}");
}
