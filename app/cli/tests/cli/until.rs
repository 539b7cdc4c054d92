//! Runs that `--until` has stopped at different updates.

use rollick_core::run_file::RunFile;
use serde_json::Value;

use crate::{Folder, assert_says, number, stderr};

/// Under `--until 110`, some of its runs stop before the edit and some after.
const STAGGERED: &[u8] = b"env = { id = 'cartpole', count = 64 }\nseeds = 6\nsteps = 24576
    learner.minibatches = 4\nedit = [{ update = 3, set = { 'env.params.gravity' = 12 } }]";

/// A curve's rows, less the seconds.
fn curve(folder: &Folder, name: &str) -> Vec<String> {
    let entries = RunFile::read(&folder.read(name)).unwrap().metrics;
    entries.iter().map(|entry| format!("{} {:?}", entry.at.updates, entry.rows)).collect()
}

fn field(runs: &[Value], name: &str) -> Vec<Value> {
    runs.iter().map(|run| run[name].clone()).collect()
}

#[test]
fn they_are_evaluated_as_they_stood_and_go_on_as_if_none_had_stopped() {
    let folder = Folder::new();
    folder.write("a.toml", STAGGERED);
    let whole = folder.run_list("train a.toml --out whole.rollick");
    let stopped = folder.run_list("train a.toml --until 110 --out a.rollick");
    let steps: Vec<_> = stopped.iter().map(|run| number(&run["steps"]) / 2048.0).collect();
    assert!(steps.iter().any(|at| *at < 3.0) && steps.iter().any(|at| *at > 3.0), "{steps:?}");
    assert_eq!(field(&folder.run_list("eval a.rollick"), "score"), field(&stopped, "score"));

    let further = folder.run_list("train a.rollick --until 300 --out a.rollick");
    for run in &further {
        assert_eq!(run["reached"], number(&run["score"]) >= 300.0, "{run}");
    }
    assert_eq!(further, folder.run_list("train a.toml --until 300"));
    assert_eq!(folder.run_list("train a.rollick --out a.rollick"), whole);
    assert_eq!(curve(&folder, "a.rollick"), curve(&folder, "whole.rollick"));
}

#[test]
fn a_change_is_measured_against_the_settings_of_the_run_that_came_furthest() {
    let folder = Folder::new();
    folder.write("a.toml", STAGGERED);
    folder.run_list("train a.toml --until 110 --out a.rollick");
    let line = "train a.rollick --set env.params.gravity=9.8 --set steps=28k --out a.rollick";
    assert_says(stderr(&folder.rollick(line).assert().success()), &["Each takes the change at"]);
    let record = RunFile::read(&folder.read("a.rollick")).unwrap().experiment;
    assert_eq!(record.folded().unwrap().get("env.params.gravity"), Some(9.8.into()));
}
