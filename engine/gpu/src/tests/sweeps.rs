//! A run of a sweep is the run that it would be alone, however it is batched, stopped or sharded.

use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Goal, SweepCommand, SweepEvent, View, Viewed};
use rollick_core::robustness::Axis;
use rollick_core::run_file::{Shard, SweepFile};

use super::support::host::{Host, load, train};
use super::support::tasks::pendulum;

/// Returns how many batches it has.
pub(super) fn open(host: &Host, file: &SweepFile) -> u32 {
    let opened =
        host.ask(Command::Sweep(SweepCommand::Open(file.to_bytes().into())), |event| match event {
            Event::Sweep(SweepEvent::Opened { batches, .. }) => Some(batches),
            _ => None,
        });
    opened.unwrap()
}

/// The file, once `command` has brought the sweep to an end.
pub(super) fn ended(host: &Host, command: SweepCommand) -> SweepFile {
    host.obey(Command::Sweep(command), |event| {
        matches!(event, Event::Sweep(SweepEvent::Ended { .. }))
    });
    let saved = host.ask(Command::Sweep(SweepCommand::Save), |event| match event {
        Event::Sweep(SweepEvent::Saved { file, .. }) => Some(file),
        _ => None,
    });
    SweepFile::read(&saved.unwrap()).unwrap()
}

pub(super) const TRAIN: SweepCommand = SweepCommand::Train { until: None };

pub(super) fn hashes(file: &SweepFile) -> Vec<String> {
    file.results().into_iter().map(|result| result.outcome.weights_sha256).collect()
}

/// The third variant of each length of training diverges.
fn sweep() -> Experiment {
    pendulum(&[
        "seeds=2",
        "sweep.steps=[16000, 24000]",
        "sweep={ together = ['reward.huge.weight', 'learner.action_std', 'env.params.gravity'] }",
        "sweep.reward.huge.weight=[0, 0, 1]",
        "sweep.learner.action_std=[1, 0.5, 1]",
        "sweep.env.params.gravity=[10, [2, 4], 10]",
        "edit=[{ update = 2, set.reward.effort.weight = 0.1 }]",
    ])
}

#[test]
fn a_run_is_the_same_alone_in_a_batch_and_in_a_shard_and_one_that_diverges_stops_alone() {
    let (experiment, host) = (sweep(), load(pendulum(&[])));
    assert_eq!(open(&host, &SweepFile::new(experiment.clone(), Shard::WHOLE).unwrap()), 2);
    let whole = ended(&host, TRAIN);
    let shard = |number| {
        open(&host, &SweepFile::new(experiment.clone(), Shard { number, of: 5 }).unwrap());
        (String::new(), ended(&host, TRAIN))
    };
    let merged = SweepFile::merge([3, 1, 2, 5, 4].map(shard).into()).unwrap();
    assert_eq!(hashes(&merged), hashes(&whole));
    let partial = SweepFile { parts: whole.parts.clone().split_off(&2), ..whole.clone() };
    assert!(whole.covers(&partial) && !partial.covers(&whole));
    drop(host);

    for result in whole.results() {
        let variant = experiment.variant(result.run as usize / 2).unwrap();
        let alone =
            train(Experiment { seed: result.run % 2, seeds: 1, ..variant }).outcomes.remove(0);
        assert_eq!(
            (&alone.weights_sha256, alone.steps),
            (&result.outcome.weights_sha256, result.outcome.steps)
        );
        assert_eq!(result.score().is_none(), result.run % 6 >= 4);
        assert!(result.score().is_none() || alone.evaluation == result.outcome.evaluation);
    }
}

#[test]
fn a_stopped_sweep_goes_on_to_the_same_weights_beside_a_loaded_run() {
    let (alone, fresh) = (train(pendulum(&[])), SweepFile::new(sweep(), Shard::WHOLE).unwrap());
    let host = load(pendulum(&[]));
    open(&host, &fresh);
    let whole = ended(&host, TRAIN);

    let mut short = SweepFile::new(
        pendulum(&["seeds=2", "steps=8000", "sweep.learner.clip=[0.2, 0.1]"]),
        Shard::WHOLE,
    )
    .unwrap();
    open(&host, &short);
    short = ended(&host, TRAIN);
    short.change(&["steps=32000".parse().unwrap()]).unwrap();
    assert_eq!(open(&host, &short), 1);
    assert_eq!(hashes(&ended(&host, TRAIN))[0], alone.hash());

    open(&host, &fresh);
    host.obey(Command::Sweep(TRAIN), |event| {
        matches!(event, Event::Sweep(SweepEvent::Scores { .. }))
    });
    open(&host, &ended(&host, SweepCommand::Stop));
    assert_eq!(hashes(&ended(&host, TRAIN)), hashes(&whole));
    assert_eq!(host.train(Goal::default()).hash(), alone.hash());
}

#[test]
fn a_sweep_that_is_too_large_for_the_adapter_is_dealt_into_batches() {
    // One run's rollout takes 78 of the 128 MiB that a buffer may have.
    let large = pendulum(&["env.count=64000", "seeds=2", "sweep.learner.clip=[0.1, 0.2]"]);
    assert_eq!(open(&load(pendulum(&[])), &SweepFile::new(large, Shard::WHOLE).unwrap()), 4);
}

#[test]
fn a_grid_scores_the_chosen_runs_policy_at_each_point() {
    let experiment =
        pendulum(&["seeds=2", "score.expr=if(t == 1, 10 * mass + gravity, 0) + 1e-3 * torque"]);
    let axes = [("mass", [1.0, 3.0], 3), ("gravity", [0.0, 5.0], 2)];
    let axes =
        axes.map(|(param, ends, count)| Axis::new(&experiment, param, Some(ends), count).unwrap());
    let host = load(experiment);
    let [first, second] = [0, 1].map(|run| {
        let view = Command::View { id: 0, run, view: View::Robustness(axes.to_vec()) };
        let grid = host.ask(view, |event| match event {
            Event::Viewed { viewed: Viewed::Robustness(grid), .. } => Some(grid),
            _ => None,
        });
        grid.unwrap()
    });
    assert_ne!(first, second);
    // Without gravity the `fragile` term is undefined.
    let rounded: Vec<_> = second.scores.iter().map(|score| score.map(f32::round)).collect();
    assert_eq!(rounded, [None, None, None, Some(15.0), Some(25.0), Some(35.0)]);
    let figures = second.figures().unwrap();
    assert_eq!(
        [figures.mean, figures.worst, figures.worst_tenth].map(f64::round),
        [25.0, 15.0, 15.0]
    );
}
