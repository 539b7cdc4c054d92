//! `grpo` and `es`, whose lanes each play one episode in an update.

use rollick_core::log::Phase;
use rollick_core::metrics::EQUAL_GROUPS;
use rollick_core::run_file::RunFile;

use crate::{Folder, number};

const RELEASED: &[u8] =
    include_bytes!("../../../../engine/core/tests/released/format-1-grpo.rollick");

const SMALL: &str = "learner.hidden = [4]\nenv.count = 32\n";

/// Each run's steps, summed from the lengths of its training episodes. Every row must agree.
#[track_caller]
fn played(bytes: &[u8]) -> Vec<u64> {
    let file = RunFile::read(bytes).unwrap();
    let mut steps = vec![0; file.manifest.runs.len()];
    for entry in &file.metrics {
        for row in &entry.rows {
            if entry.phase == Phase::Training {
                let length = row.episodes.as_ref().unwrap().length;
                steps[row.run as usize] +=
                    (length * file.experiment.env.count as f32).round() as u64;
            }
            assert_eq!(row.steps, steps[row.run as usize], "{entry:?}");
        }
    }
    steps
}

#[test]
fn only_steps_that_were_played_count_and_a_released_file_is_counted_anew() {
    let folder = Folder::new();
    folder.write("old.rollick", RELEASED);
    let before = played(RELEASED);
    assert!(before[0] != before[1] && before[0] < 48_000 / 4, "{before:?}");
    let runs = folder.run_list("train old.rollick --set steps=80000 --out old.rollick");
    let after = played(&folder.read("old.rollick"));
    assert!(after[0] > before[0]);
    assert_eq!([0, 1].map(|run| number(&runs[run]["steps"]) as u64), after[..]);
}

#[test]
fn a_potential_changes_nothing_that_they_learn() {
    let folder = Folder::new();
    for kind in ["grpo", "es"] {
        let hash = |weight: u32| {
            let toml = format!(
                "{SMALL}learner.kind = '{kind}'\nsteps = 1600
                env.id = 'gridworld'\nenv.map = 'S...G'\nenv.max_steps = 10
                reward = {{ goal.expr = 'at_goal', lead = {{ potential = 'x', weight = {weight} }} }}"
            );
            folder.write("a.toml", toml.as_bytes());
            folder.run_list("train a.toml")[0]["weights_sha256"].clone()
        };
        assert_eq!(hash(1), hash(0), "{kind}");
    }
}

#[test]
fn returns_that_are_equal_but_for_rounding_teach_nothing() {
    let folder = Folder::new();
    // The potential sums to its first value, and the other two cancel.
    let reward = "reward.lean.potential = '-theta^2'
        reward.up = { expr = '1000 + x', weight = 0.3 }\nreward.down.expr = '-0.3 * (1000 + x)'";
    let toml = format!("{SMALL}env.id = 'cartpole'\nsteps = 48000\nlearner.gamma = 0.99\n{reward}");
    folder.write("a.toml", toml.as_bytes());
    for kind in ["grpo", "es"] {
        let small = "--set learner.hidden=[4] --set env.count=32 --set learner.gamma=0.99 --set steps=48000";
        folder.run_list(&format!(
            "train a.toml --set learner.kind={kind} {small} --out {kind}.rollick"
        ));
        let file = RunFile::read(&folder.read(&format!("{kind}.rollick"))).unwrap();
        let rows = file.metrics.iter().flat_map(|entry| &entry.rows);
        let shares: Vec<_> = rows.filter_map(|row| row.measures.get(EQUAL_GROUPS)).collect();
        assert_eq!(shares, vec![&1.0; if kind == "grpo" { 3 } else { 0 }]);
        let moment = &file.state.0["adam.second.actor.linear0.weight"].words;
        assert!(moment.iter().all(|word| *word == 0), "{kind} had a gradient");
    }
}
