//! Hidden observations and history, under a delay and a noise that are drawn for each episode.

use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Goal, Start, Step, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::robustness::Axis;

use super::support::host::{Host, load};
use super::support::tasks::preset;
use super::support::variance;

/// The score is 100 for each step whose torque is that of the step before, which only the delay causes.
fn experiment() -> Experiment {
    let set = [
        "learner.hidden=[4]",
        "env.count=64",
        "learner.horizon=8",
        "learner.minibatches=1",
        "steps=2048",
        "env.max_steps=11",
        "env.hide=['cos_theta']",
        "env.history=3",
        "env.action_delay=[1, 3]",
        "env.observation_noise={ theta_dot = [0.02, 0.2] }",
        "reward=false",
        "reward.applied.expr=torque",
        "score.expr=100 * (delta(torque) == 0) + abs(delta(torque))",
    ];
    preset("pendulum", &set)
}

/// Some lie beyond the bounds of -2 and 2, and the first few differ.
fn torque(t: usize) -> f32 {
    2.5 * (0.2 * t as f32 + 0.1).sin()
}

fn episode(host: &Host, index: u32) -> Vec<Step> {
    let restart = Some(Start::Episode(EpisodeId { updates: 0, index }));
    match host.view(View::Drive { restart, actions: (0..400).map(|t| vec![torque(t)]).collect() }) {
        Viewed::Drive { user, .. } => user,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_policy_sees_what_it_saw_and_chose_in_this_episode() {
    let steps = episode(&load(experiment()), 0);
    for (t, step) in steps.iter().enumerate() {
        assert!((step.next_observation[0] - step.next_state[0].sin()).abs() < 1e-5);
        assert_eq!(step.observation.len(), 2 + 2 * 3);
        for (age, earlier) in (1..).zip(step.observation[2..].chunks(3)) {
            let chosen = t.checked_sub(age).map_or(0.0, |then| torque(then).clamp(-2.0, 2.0));
            assert_eq!(
                earlier,
                [&steps[t.saturating_sub(age)].observation[..2], &[chosen]].concat()
            );
        }
    }
}

#[test]
fn each_episode_draws_one_delay_and_one_level_of_noise() {
    let (host, mut delays, mut deviations) = (load(experiment()), [0; 5], Vec::new());
    for index in 0..45 {
        let steps = episode(&host, index);
        let is_late_by = |delay: &usize| {
            let due = |t: usize| torque(t.saturating_sub(*delay)).clamp(-2.0, 2.0);
            steps.iter().enumerate().all(|(t, step)| step.terms[0] == due(t))
        };
        delays[(0..5).find(is_late_by).expect("one delay holds throughout")] += 1;
        let errors =
            steps.iter().map(|step| f64::from(step.next_observation[1] - step.next_state[1]));
        // The angular velocity's range is from -8 to 8.
        deviations.push(variance(&Vec::from_iter(errors)).sqrt() / 8.0);
    }
    assert!(matches!(delays, [0, 7..=23, 7..=23, 7..=23, 0]), "{delays:?}");
    deviations.sort_by(f64::total_cmp);
    let (least, most) = (deviations[0], deviations[44]);
    assert!((0.017..0.05).contains(&least) && (0.17..0.23).contains(&most), "{least} {most}");
}

#[test]
fn a_run_that_is_resumed_mid_episode_has_its_history_and_its_delay() {
    let host = load(experiment());
    let whole = host.train(Goal::default());
    host.obey(Command::Load(experiment().into()), |event| matches!(event, Event::Loaded { .. }));
    (0..2).for_each(|_| host.obey(Command::SingleUpdate, |event| matches!(event, Event::Paused)));
    host.obey(Command::Open(host.save()), |event| matches!(event, Event::Restored { .. }));
    assert_eq!(host.train(Goal::default()).hash(), whole.hash());
}

#[test]
fn a_robustness_grid_reaches_delays_and_noise_that_training_never_had() {
    let experiment = experiment();
    let axes = vec![
        Axis::new(&experiment, "action_delay", Some([0.0, 6.0]), 3).unwrap(),
        Axis::new(&experiment, "observation_noise.sin_theta", Some([0.0, 2.0]), 2).unwrap(),
    ];
    let Viewed::Robustness(grid) = load(experiment).view(View::Robustness(axes)) else { panic!() };
    let scores = Vec::from_iter(grid.scores.into_iter().flatten());
    let delays = Vec::from_iter(scores.iter().map(|score| (score / 100.0).round()));
    assert_eq!(delays, [0.0, 3.0, 6.0, 0.0, 3.0, 6.0]);
    assert!(scores[3] > 1.3 * scores[0], "noise shakes the torque: {scores:?}");
}
