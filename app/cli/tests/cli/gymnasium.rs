//! The classic-control environments against the steps that Gymnasium recorded.

use rollick_core::message::{Command, Event, Start, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::{Environment, Experiment};
use rollick_engine::host::{self, Options};
use serde_json::{Value, json};

use crate::{number, numbers, steps};

/// With the tolerances of `reference/README.md`.
const TASKS: [(&str, f64); 5] = [
    ("CartPole-v1", 2e-6),
    ("Acrobot-v1", 2e-5),
    ("MountainCar-v0", 1e-6),
    ("MountainCarContinuous-v0", 1e-6),
    ("Pendulum-v1", 1e-5),
];

fn reference(id: &str) -> Value {
    let path = format!("{}/../../reference/gymnasium/{id}.json", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().parse().unwrap()
}

/// Takes every recorded step, and compares each of our `fields` with the recorded one beside it.
fn assert_steps_match(sets: &[&str], fields: &[(&str, &str)]) {
    for (id, tolerance) in TASKS {
        let reference = reference(id);
        let cases = reference["transitions"].as_array().unwrap();
        assert_eq!(cases.len(), 300);
        let line = |case: &Value| json!({ "state": case["state"], "action": case["action"] });
        let answers = steps(id, sets, &cases.iter().map(line).collect::<Vec<_>>());
        let mut worst = 0.0_f64;
        for (case, answer) in cases.iter().zip(&answers) {
            assert_eq!(answer["terminated"], case["terminated"], "{id}: {case}");
            assert_eq!(answer["truncated"], false, "{id}: {case}");
            for (ours, theirs) in fields {
                let (got, want) = (numbers(&answer[ours]), numbers(&case[theirs]));
                assert_eq!(got.len(), want.len(), "{id}: {ours}");
                for (got, want) in got.iter().zip(want) {
                    let error = (got - want).abs() / (1.0 + want.abs());
                    assert!(
                        error <= tolerance,
                        "{id}: {ours} is off by {error:e}\n{case}\n{answer}"
                    );
                    worst = worst.max(error);
                }
            }
        }
        println!("{id}: the worst error is {worst:.1e}");
    }
}

#[test]
fn every_recorded_step_is_reproduced() {
    let fields = ["next_state", "observation", "reward"].map(|field| (field, field));
    assert_steps_match(&[], &fields);
}

#[test]
fn the_default_score_is_gymnasiums_reward_under_another_reward() {
    assert_steps_match(&["reward=false", "reward.other.expr=7"], &[("score", "reward")]);
}

#[test]
fn state_names_action_spaces_and_time_limits_match() {
    for (id, _) in TASKS {
        let (reference, environment) = (reference(id), Environment::find(id).unwrap());
        assert_eq!(json!(environment.state.keys().collect::<Vec<_>>()), reference["state_names"]);
        let bounds = |end: usize| -> Vec<_> {
            environment.controls.values().map(|control| control.range[end]).collect()
        };
        let action_space = match environment.is_discrete() {
            true => json!({ "n": environment.choices.len() }),
            false => json!({ "low": bounds(0), "high": bounds(1) }),
        };
        assert_eq!(action_space, reference["action_space"], "{id}");
        let limit = Experiment::preset(id, &[]).unwrap().env.max_steps;
        assert_eq!(f64::from(limit), number(&reference["max_episode_steps"]), "{id}");
    }
}

/// The states that episodes start from. `rollick step` resets only once, so this asks the engine,
/// and reads each state back as `prev(...)` on the first step.
fn starts(id: &str, episodes: u32) -> Vec<Vec<f32>> {
    let environment = Environment::find(id).unwrap();
    let terms =
        environment.state.keys().map(|name| format!("reward.{name}.expr = 'prev({name})'\n"));
    let text = format!("env = '{id}'\n{}", terms.collect::<String>());
    let experiment = Experiment::parse(id, &text, &[]).unwrap();
    let first_step = |index| {
        let restart = Some(Start::Episode(EpisodeId { updates: 0, index }));
        Command::View { id: index, run: 0, view: View::Drive { restart, actions: vec![vec![0.0]] } }
    };
    let commands =
        [Command::Load(Box::new(experiment))].into_iter().chain((0..episodes).map(first_step));
    let mut commands = commands.collect::<Vec<_>>().into_iter();
    let mut starts = Vec::new();
    let options = Options { headless: true, only_views: true, ..Options::default() };
    pollster::block_on(host::converse(options, |event| {
        match event {
            Event::Viewed { viewed: Viewed::Drive { user, .. }, .. } => {
                starts.push(user[0].terms.clone())
            }
            Event::Ready(_) | Event::Loaded { .. } => {}
            Event::Refused(_) | Event::Failed(_) => panic!("{event:?}"),
            _ => return Some(Vec::new()),
        }
        Some(vec![commands.next()?])
    }));
    assert_eq!(starts.len(), episodes as usize);
    starts
}

#[test]
fn episodes_start_throughout_gymnasiums_ranges_and_nowhere_else() {
    for (id, _) in TASKS {
        let (reset, starts) = (&reference(id)["reset"], starts(id, 300));
        let ranges = numbers(&reset["low"]).into_iter().zip(numbers(&reset["high"]));
        for (index, (low, high)) in ranges.enumerate() {
            let drawn = || starts.iter().map(|start| f64::from(start[index]));
            let (least, most) =
                (drawn().fold(f64::MAX, f64::min), drawn().fold(f64::MIN, f64::max));
            let gap = -1e-6..=0.05 * (high - low);
            assert!(
                gap.contains(&(least - low)) && gap.contains(&(high - most)),
                "{id}: value {index} spans {least} to {most}, not {low} to {high}"
            );
        }
    }
}
