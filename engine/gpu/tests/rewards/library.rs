//! The promised API, as a program outside Rollick uses it. Nothing here may need a change for a later release.

use std::ops::ControlFlow;

use rollick_engine::{Error, Experiment, Progress, Run, Trained};

fn small() -> Experiment {
    let text = "env = { id = 'cartpole', count = 16 }\nlearner = { hidden = [8], horizon = 8, minibatches = 2 }";
    Experiment::from_toml(text).unwrap().set("seeds", 2).unwrap().set("steps", "1k").unwrap()
}

#[test]
fn a_program_trains_and_gets_figures_and_a_run_file() {
    let experiment = small().set("reward.alive.weight", 0.5).unwrap();
    assert_eq!(Experiment::from_toml(&experiment.to_toml()).unwrap(), experiment);
    let trained: Trained = experiment.train().unwrap();

    let Run {
        seed: 1,
        steps: 1024,
        score: Some(score),
        episodic_return,
        terms,
        weights_sha256,
        error: None,
        ..
    } = &trained.runs[1]
    else {
        panic!("{:?}", trained.runs)
    };
    assert_eq!(
        (*episodic_return, terms),
        (Some(score / 2.0), &vec![("alive".to_string(), score / 2.0)])
    );
    let file = rollick_core::run_file::RunFile::read(trained.run_file()).unwrap();
    assert_eq!(
        (&file.manifest.runs[1].weights_sha256, &file.manifest.adapter.name),
        (weights_sha256, &trained.adapter)
    );
}

#[test]
fn a_watcher_can_end_training() {
    let watch = |Progress { steps, scores, .. }: &Progress| {
        assert!(matches!(scores[..], [Some(_), Some(_)]));
        if *steps > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let trained = small().set("steps", "100G").unwrap().train_with(watch).unwrap();
    assert!((1..100_000_000_000).contains(&trained.runs[0].steps));
}

#[test]
fn a_sweep_gives_each_run_with_its_variant_and_a_watcher_can_end_it() {
    let sweep = small().set("sweep.learner.gamma", "[0.5, 0.9]").unwrap();
    let trained = sweep.train().unwrap();
    let runs: Vec<_> = trained.runs.iter().map(|run| (&*run.variant[0].1, run.seed)).collect();
    assert_eq!(runs, [("0.5", 0), ("0.5", 1), ("0.9", 0), ("0.9", 1)]);
    assert!(rollick_core::run_file::SweepFile::read(trained.run_file()).unwrap().is_finished());

    let mut calls = 0;
    let watch = |progress: &Progress| {
        calls += 1;
        assert_eq!(progress.scores.len(), 4);
        ControlFlow::Break(())
    };
    let ended = sweep.set("steps", "100G").unwrap().train_with(watch).unwrap();
    assert!(calls == 1 && ended.runs[0].steps < 100_000_000_000);
}

#[test]
fn a_mistake_is_an_error_that_says_what_was_meant() {
    let mistakes = [
        (Experiment::named("racer-coin"), "racer-coins"),
        (Experiment::named("pendulum").unwrap().set("learner.gama", 1), "gamma"),
    ];
    for (result, meant) in mistakes {
        assert!(
            matches!(&result, Err(Error::Input(report)) if report.contains(meant)),
            "{result:?}"
        );
    }
}

#[test]
fn another_environment_brings_its_own_preset_as_it_does_with_set() {
    let changed = Experiment::named("cartpole").unwrap().set("seeds", 3).unwrap();
    let pendulum = Experiment::named("pendulum").unwrap().set("seeds", 3).unwrap();
    assert_eq!(changed.set("env.id", "pendulum").unwrap(), pendulum);
    let written = Experiment::from_toml("env = 'cartpole'\nseeds = 3").unwrap();
    assert_eq!(written.set("env.id", "pendulum").unwrap(), pendulum);
}
