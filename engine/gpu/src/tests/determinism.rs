//! One experiment gives the same bits, whatever is done beside it.

use std::collections::HashSet;

use rollick_core::message::{Command, Event, Goal, Planner, View};
use rollick_core::metrics::EpisodeId;

use super::support::host::{Host, load, train};
use super::support::tasks::pendulum;
use crate::host::{Options, converse};

fn is_paused(event: &Event) -> bool {
    matches!(event, Event::Paused)
}

#[test]
fn another_engine_gives_the_same_weights() {
    let (first, mut hash) = (train(pendulum(&[])), String::new());
    let options = Options { headless: true, default_limits: true, ..Options::default() };
    pollster::block_on(converse(options, |event| match event {
        Event::Ready(_) => {
            Some(vec![Command::Load(pendulum(&[]).into()), Command::Train(Goal::default())])
        }
        Event::Finished(mut outcomes) => {
            hash = outcomes.remove(0).weights_sha256;
            None
        }
        Event::Refused(_) | Event::Failed(_) => panic!("{event:?}"),
        _ => Some(Vec::new()),
    }));
    assert_eq!(hash, first.hash());
}

#[test]
fn seed_3_alone_equals_seed_3_of_eight_and_no_other() {
    let (alone, eight) = (train(pendulum(&["seed=3"])), train(pendulum(&["seeds=8"])).outcomes);

    assert_eq!(alone.hash(), eight[3].weights_sha256);
    assert_eq!(alone.outcomes[0].evaluation, eight[3].evaluation);
    assert_eq!(eight.iter().map(|run| &run.weights_sha256).collect::<HashSet<_>>().len(), 8);
}

#[test]
fn evaluating_more_often_changes_nothing() {
    let [often, seldom] =
        ["evaluation.every=1", "evaluation.every=100"].map(|set| train(pendulum(&[set])));
    assert_eq!(often.hash(), seldom.hash());
}

#[test]
fn pauses_single_updates_and_views_change_nothing() {
    let undisturbed = train(pendulum(&[]));
    let host = load(pendulum(&[]));

    // At one step a second, training is sure to be under way after its first update.
    let slowly = Goal { pace: Some(1.0), ..Goal::default() };
    host.obey(Command::Train(slowly), |event| matches!(event, Event::Progress(_)));
    look_at_everything(&host);
    host.obey(Command::Pause, is_paused);
    for _ in 0..4 {
        host.obey(Command::SingleUpdate, is_paused);
        look_at_everything(&host);
    }
    let rest = host.train(Goal::default());

    assert_eq!(rest.metrics.len(), 3);
    assert_eq!(rest.hash(), undisturbed.hash());
    assert_eq!(rest.outcomes[0].evaluation, undisturbed.outcomes[0].evaluation);
}

#[test]
fn a_benchmark_in_the_middle_of_a_run_changes_nothing() {
    let undisturbed = train(pendulum(&[]));
    let host = load(pendulum(&[]));

    host.obey(Command::SingleUpdate, is_paused);
    let timing = host.ask(Command::Benchmark(pendulum(&["seed=9"]).into()), |event| match event {
        Event::Benchmarked(timing) => Some(timing),
        _ => None,
    });

    assert!(timing.unwrap().unwrap().steps_per_second > 0.0);
    assert_eq!(host.train(Goal::default()).hash(), undisturbed.hash());
}

fn look_at_everything(host: &Host) {
    host.view(View::Swarm { agents: 20, frames: 60 });
    host.view(View::Replay { checkpoint: None, start: EpisodeId::default() });
    host.view(View::Replay { checkpoint: Some(0), start: EpisodeId::default() });
    host.view(View::Probe { states: vec![vec![1.0, -2.0]] });
    host.view(View::Drive { restart: None, actions: vec![vec![2.0]; 5] });
    host.view(View::Preview { planner: Planner::default(), restart: None, frames: 4 });
}

#[test]
fn training_on_from_a_checkpoint_repeats_the_run() {
    let host = load(pendulum(&[]));
    host.obey(Command::SingleUpdate, is_paused);
    let first = host.train(Goal::default());

    // A regular checkpoint, the pause's, and the untrained one.
    for updates in [4, 1, 0] {
        host.obey(Command::Rewind { updates }, |event| matches!(event, Event::Rewound { .. }));
        let again = host.train(Goal::default());
        assert_eq!(again.metrics.len(), 8 - updates as usize);
        assert_eq!(again.hash(), first.hash(), "from update {updates}");
    }
}

#[test]
fn raising_steps_changes_no_earlier_update() {
    let [short, long] = ["steps=12000", "steps=32000"]
        .map(|steps| pendulum(&[steps, "learner.anneal_steps=40000"]));
    let whole = train(long.clone());
    assert_ne!(whole.hash(), train(pendulum(&[])).hash(), "the schedule has an effect");

    let host = load(short);
    let start = host.train(Goal::default());
    assert_eq!(format!("{:?}", start.metrics), format!("{:?}", &whole.metrics[..3]));

    host.obey(Command::Edit(long.into()), |event| matches!(event, Event::Edited { .. }));
    assert_eq!(host.train(Goal::default()).hash(), whole.hash());
}
