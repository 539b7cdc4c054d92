//! The client of sweeps and searches, against a scripted engine.

use rollick_core::client::{Activity, Client, Job, Report};
use rollick_core::message::{Command, SweepCommand, SweepEvent};
use rollick_core::search::{Effort, Knob, Search};
use rollick_core::{Error, Experiment};

use crate::statistics::results;
use crate::{accepted, cartpole};

fn sweep() -> Experiment {
    accepted(&cartpole("sweep.'learner.gamma' = [0.9, 0.99]"), &[])
}

/// It has two generations of three members.
fn search() -> Search {
    let start = accepted(&cartpole(""), &[]);
    let knob = Knob::new(&start, "gamma", None).unwrap();
    let effort = Effort { population: 3, generations: 2, seeds: 1, final_seeds: 2 };
    Search::new(&start, vec![knob], effort).unwrap()
}

/// The names of the commands that are due.
fn sent(client: &mut Client) -> Vec<String> {
    let name = |command| match command {
        Command::Sweep(SweepCommand::Load(_)) => "Load".into(),
        Command::Sweep(SweepCommand::Open(_)) => "Open".into(),
        Command::Sweep(SweepCommand::Train { until: None }) => "Train".into(),
        Command::Sweep(other) => format!("{other:?}"),
        other => panic!("{other:?} is no command for a sweep"),
    };
    client.take_commands().into_iter().map(name).collect()
}

fn opened(experiment: Experiment) -> SweepEvent {
    SweepEvent::Opened { experiment: experiment.into(), batches: 1 }
}

fn saved(is_asked: bool) -> SweepEvent {
    SweepEvent::Saved { is_asked, steps: 7, file: Vec::new().into() }
}

/// The engine has opened its sweep, and has been told to train.
fn training_sweep(saves: bool) -> Client {
    let mut client = Client::default().with_saves(saves);
    client.load_sweep(sweep());
    client.train(None);
    assert_eq!(sent(&mut client), ["Load"]);
    assert!(matches!(client.receive(opened(sweep())), Some(Report::Opened { is_new: true })));
    assert_eq!(sent(&mut client), ["Train"]);
    client
}

fn training_search(saves: bool) -> Client {
    let mut client = Client::default().with_saves(saves);
    client.load_search(search()).unwrap();
    client.train(None);
    assert_eq!(sent(&mut client), ["Load"]);
    open_generation(&mut client);
    client
}

fn open_generation(client: &mut Client) {
    client.receive(opened(client.search().unwrap().search.sweep().unwrap()));
    assert_eq!(sent(client), ["Train"]);
}

fn finish(client: &mut Client, scores: &[f32]) -> Option<Report> {
    client.receive(SweepEvent::Results(results(scores, 1)));
    client.receive(SweepEvent::Ended { is_finished: true })
}

#[test]
fn a_sweep_ends_with_the_latest_result_of_each_run() {
    let mut client = training_sweep(false);
    client.receive(SweepEvent::Results(results(&[1.0, 2.0], 1)));
    assert!(matches!(finish(&mut client, &[3.0]), Some(Report::Ended)));
    let scores: Vec<_> = client.results().iter().map(|run| run.score()).collect();
    assert_eq!(scores, [Some(3.0), Some(2.0)]);
    assert!(client.is_finished() && client.activity() == Activity::Idle);
    assert!(sent(&mut client).is_empty());
}

#[test]
fn a_stopped_sweep_is_busy_until_its_last_file_has_come() {
    let mut client = training_sweep(true);
    client.stop();
    client.stop();
    assert_eq!(sent(&mut client), ["Stop"]);
    client.receive(SweepEvent::Ended { is_finished: false });
    assert_eq!(sent(&mut client), ["Save"]);
    for (is_asked, activity) in [(false, Activity::Saving), (true, Activity::Idle)] {
        let Some(Report::Saved { label, is_last, .. }) = client.receive(saved(is_asked)) else {
            panic!("every file is reported");
        };
        assert_eq!((is_last, client.activity(), label.steps), (is_asked, activity, 7));
    }
    assert!(!client.is_finished());
    client.train(None);
    assert_eq!(sent(&mut client), ["Train"]);
}

#[test]
fn a_sweep_goes_on_to_its_goal_on_a_new_device_and_is_timed_afresh() {
    let mut client = Client::default();
    client.open_sweep(Vec::new());
    client.train(Some(5.0));
    assert!(matches!(client.receive(opened(sweep())), Some(Report::Opened { is_new: false })));
    let speed = |client: &mut Client, steps, seconds| match client.receive(SweepEvent::Progress {
        steps,
        total: 1_000,
        seconds,
    }) {
        Some(Report::Progress { steps_per_second, .. }) => steps_per_second,
        _ => panic!("all progress is reported"),
    };
    assert_eq!([speed(&mut client, 100, 0.0), speed(&mut client, 500, 2.0)], [0.0, 200.0]);

    client.take_commands();
    assert!(client.receive(opened(sweep())).is_none());
    assert_eq!(sent(&mut client), ["Train { until: Some(5.0) }"]);
    assert_eq!([speed(&mut client, 300, 0.0), speed(&mut client, 400, 1.0)], [0.0, 100.0]);
}

#[test]
fn a_refusal_keeps_what_was_trained_and_a_refused_sweep_is_not_held() {
    let refused = || SweepEvent::Refused(Error::new("too large"));
    let mut client = training_sweep(true);
    assert!(matches!(client.receive(refused()), Some(Report::Refused(_))));
    assert_eq!(sent(&mut client), ["Save"]);
    client.receive(saved(true));

    client.load_sweep(sweep());
    client.train(None);
    client.receive(refused());
    assert_eq!(sent(&mut client), ["Load"]);
    assert!(client.activity() == Activity::Idle && !client.holds(Job::Sweep));
}

#[test]
fn a_sweep_that_the_client_did_not_send_is_saved_once_it_is_adopted() {
    let mut client = training_search(true);
    let Some(Report::Foreign { experiment, batches }) = client.receive(opened(sweep())) else {
        panic!("it is not the search's");
    };
    client.adopt(*experiment, batches, None);
    assert_eq!(sent(&mut client), ["Save"]);
    assert!(client.holds(Job::Sweep) && !client.holds(Job::Search));

    client.receive(saved(true));
    client.reload_search().unwrap();
    assert_eq!(sent(&mut client), ["Load"]);
}

#[test]
fn a_search_trains_each_generation_and_then_gives_its_verdict() {
    let mut client = training_search(false);
    for _ in 0..2 {
        assert!(matches!(finish(&mut client, &[1.0, 3.0, 2.0]), Some(Report::Generation)));
        assert_eq!(sent(&mut client), ["Load"]);
        open_generation(&mut client);
    }
    client.receive(SweepEvent::Progress { steps: 1, total: 2, seconds: 1.0 });
    let [steps, total] = client.search().unwrap().steps();
    assert_eq!(10 * steps, 8 * total);

    assert!(matches!(finish(&mut client, &[1.0, 1.0, 4.0, 4.0]), Some(Report::Ended)));
    let verdict = client.search().unwrap().verdict.as_ref().unwrap();
    assert_eq!([0, 1].map(|at| verdict.variants[at].iqm.value), [1.0, 4.0]);
    assert_eq!(client.activity(), Activity::Idle);
}

#[test]
fn a_generations_file_comes_with_the_state_that_it_was_bred_from() {
    let mut client = training_search(true);
    finish(&mut client, &[1.0, 3.0, 2.0]);
    assert_eq!(sent(&mut client), ["Save", "Load"]);
    let Some(Report::Saved { label, is_last: false, .. }) = client.receive(saved(true)) else {
        panic!("the search goes on");
    };
    assert_eq!(label.search, Some(search().state()));
}

#[test]
fn a_search_that_is_stopped_as_a_generation_finishes_advances_when_it_goes_on() {
    let mut client = training_search(false);
    client.stop();
    assert!(matches!(finish(&mut client, &[1.0, 3.0, 2.0]), Some(Report::Ended)));
    client.train(None);
    assert_eq!(sent(&mut client), ["Stop", "Train"]);
    let report = client.receive(SweepEvent::Ended { is_finished: true });
    assert!(matches!(report, Some(Report::Generation)));
    assert_eq!(client.search().unwrap().search.generations[0][0].score, Some(3.0));
}

#[test]
fn a_search_ends_where_it_is_if_every_member_fails() {
    let mut client = training_search(false);
    assert!(matches!(finish(&mut client, &[f32::NAN; 3]), Some(Report::Failed(_))));
    assert_eq!(client.search().unwrap().search.state(), search().state());
    assert!(client.activity() == Activity::Idle && sent(&mut client).is_empty());
}

#[test]
fn a_finished_search_that_is_opened_again_gets_its_verdict_with_no_training() {
    let (mut client, mut search) = (Client::default().with_saves(true), search());
    (0..2).for_each(|_| search.advance(&results(&[1.0, 3.0, 2.0], 1)).unwrap());
    client.adopt(search.sweep().unwrap(), 0, Some(search));
    client.receive(SweepEvent::Results(results(&[1.0, 1.0, 4.0, 4.0], 1)));
    assert!(client.search().unwrap().verdict.is_some() && sent(&mut client).is_empty());
}
