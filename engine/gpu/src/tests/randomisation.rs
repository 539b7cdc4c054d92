//! Noise, delays, observed parameters and curricula.

use rollick_core::message::{Command, Event, Goal, Start, Step, View, Viewed};
use rollick_core::metrics::{DIFFICULTY, EpisodeId};

use super::support::host::{Host, load};
use super::support::tasks::preset;
use super::support::{mean, variance};

const SMALL: [&str; 6] = [
    "learner.hidden=[4]",
    "env.count=64",
    "learner.horizon=8",
    "learner.minibatches=1",
    "env.max_steps=10",
    "evaluation.every=2",
];

fn drive(host: &Host, actions: Vec<Vec<f32>>) -> Vec<Step> {
    match host.view(View::Drive { restart: Some(Start::Episode(EpisodeId::default())), actions }) {
        Viewed::Drive { user, .. } => user,
        other => panic!("{other:?}"),
    }
}

#[test]
fn actions_come_late_and_only_observations_are_noisy() {
    let set = [
        "env.action_delay=2",
        "env.observation_noise=0.1",
        "env.params.mass=[1, 2]",
        "env.observe=true",
        "reward=false",
        "reward.applied.expr=torque",
        "reward.mass.expr=mass",
        "reward.turns.expr=count(true)",
    ];
    let host = load(preset("pendulum", &[&SMALL[..], &set].concat()));
    let torques: Vec<_> = (0..1000).map(|t| (t as f32).sin() + 0.5).collect();
    let steps = drive(&host, torques.iter().map(|torque| vec![*torque]).collect());

    for (t, step) in steps.iter().enumerate() {
        assert_eq!([step.terms[0], step.terms[2]], [torques[t.saturating_sub(2)], t as f32 + 1.0]);
        assert_eq!(step.observation[3], step.terms[1]);
    }
    assert!(steps.windows(2).all(|pair| pair[0].next_observation == pair[1].observation));
    // The angular velocity's range is from -8 to 8.
    let errors: Vec<_> =
        steps.iter().map(|step| f64::from(step.next_observation[2] - step.next_state[1])).collect();
    assert!(mean(errors.clone()).abs() < 0.08 && (variance(&errors).sqrt() - 0.8).abs() < 0.06);
}

#[test]
fn each_run_moves_through_its_curriculum_and_is_evaluated_at_the_target() {
    // The score is ten times minus the mass: -10, -20, -30 and -40 at the four stages.
    let set = [
        "score.expr=-mass",
        "env.params.mass=4",
        "curriculum={ from.mass = 1, stages = 3, threshold = -25, every = 2 }",
        "learner.horizon=10",
        "steps=5120",
        "seeds=2",
    ];
    let experiment = preset("pendulum", &[&SMALL[..], &set].concat());
    let host = load(experiment.clone());
    let whole = host.train(Goal::default());
    let stages: Vec<_> =
        whole.metrics.iter().map(|update| (3.0 * update.measures[DIFFICULTY]).round()).collect();
    assert_eq!(stages, [0.0, 1.0, 1.0, 2.0, 2.0, 2.0, 2.0, 2.0]);
    assert_eq!(whole.metrics[7].episodes.as_ref().unwrap().score, -30.0);
    assert_eq!(whole.outcomes[0].figures().unwrap().score, -40.0);

    // A resumed run has its stage, and takes no test twice.
    host.obey(Command::Load(experiment.into()), |event| matches!(event, Event::Loaded { .. }));
    (0..2).for_each(|_| host.obey(Command::SingleUpdate, |event| matches!(event, Event::Paused)));
    let saved = host.ask(Command::Save { id: 1 }, |event| match event {
        Event::Saved(saved) => Some(saved.file),
        _ => None,
    });
    host.obey(Command::Open(saved.unwrap()), |event| matches!(event, Event::Restored { .. }));
    assert_eq!(host.train(Goal::default()).hash(), whole.hash());
}
