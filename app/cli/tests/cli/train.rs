//! `rollick train` and `rollick bench`. Each new shape is slow to compile on a software adapter, so
//! these keep to that of CartPole's preset.

use assert_cmd::assert::Assert;
use rollick_core::Experiment;
use serde_json::json;

use crate::{assert_says, json, number, rollick, stderr, stdout};

fn steps_per_update() -> u64 {
    Experiment::preset("cartpole", &[]).unwrap().steps_per_update()
}

/// Runs a command on CartPole for just over one update, which rounds up to two.
fn briefly(command: &str, arguments: &[&str]) -> Assert {
    let steps = format!("steps={}", steps_per_update() + 1);
    rollick(&[command, "cartpole", "--set", &steps]).args(arguments).assert()
}

#[test]
fn json_describes_the_job_and_each_run() {
    let sets = ["--set", "seed=7", "--set", "reward.alive.weight=2", "--json"];
    let report = json(&briefly("train", &sets).success());
    assert!(report["adapter"].is_string());
    assert!(number(&report["seconds"]) > 0.0 && number(&report["steps_per_second"]) > 0.0);
    assert_eq!(report["runs"].as_array().unwrap().len(), 1);

    let run = &report["runs"][0];
    assert_eq!((&run["seed"], &run["variant"]), (&json!(7), &json!({})));
    assert_eq!(run["steps"], 2 * steps_per_update());
    assert!((8.0..=500.0).contains(&number(&run["score"])));
    assert_eq!(number(&run["return"]), 2.0 * number(&run["score"]));
    assert_eq!(run["terms"], json!({ "alive": run["return"] }));
    assert_eq!(run["alerts"], json!([]));
    let hash = run["weights_sha256"].as_str().unwrap();
    assert!(hash.len() == 64 && hash.chars().all(|digit| digit.is_ascii_hexdigit()), "{hash}");
    assert_eq!(run.get("reached"), None);
}

#[test]
fn until_stops_a_run_early_at_a_score_that_may_be_negative() {
    for goal in [-5.0, 100.0] {
        let arguments = ["--set", "steps=2M", "--until", &goal.to_string(), "--json"];
        let run = &json(&briefly("train", &arguments).success())["runs"][0];
        assert_eq!(run["reached"], true);
        assert!(number(&run["score"]) >= goal);
        assert!(number(&run["steps"]) < 2e6);
    }
}

#[test]
fn a_missed_until_trains_to_the_end_and_exits_with_0() {
    let run = &json(&briefly("train", &["--until", "501", "--json"]).success())["runs"][0];
    assert_eq!(run["reached"], false);
    assert_eq!(run["steps"], 2 * steps_per_update());
}

#[test]
fn without_json_training_ends_with_a_table() {
    let run = briefly("train", &["--until", "501"]).success();
    let lines: Vec<_> = stdout(&run).lines().collect();
    assert_says(lines[0], &["seed", "steps", "score", "return", "alive"]);
    assert_says(lines[1], &["not reached"]);
    assert_says(stdout(&run), &["steps a second"]);
}

#[test]
fn when_every_run_fails_the_cause_is_given_and_the_exit_status_is_1() {
    let run = briefly("train", &["--set", "reward.alive.expr=log(x)", "--json"]).code(1);
    assert_says(json(&run)["runs"][0]["error"].as_str().unwrap(), &["reward term `alive`"]);
    assert_says(stderr(&run), &["seed 0", "reward term `alive`"]);
}

#[test]
fn bench_reports_its_rates() {
    let report = json(&briefly("bench", &["--json"]).success());
    assert!(report["adapter"].is_string());
    for field in ["steps_per_second", "compile_seconds", "gflops"] {
        assert!(number(&report[field]) > 0.0, "{field}");
    }
}

#[test]
fn a_profile_times_each_kernel_and_shares_out_all_the_arithmetic() {
    let report = json(&briefly("bench", &["--profile", "--json"]).success());
    let kernels = report["kernels"].as_array().unwrap();
    let named = |name: &str| kernels.iter().find(|kernel| kernel["name"] == name).expect(name);
    assert_eq!(named("Adam")["dispatches"], 64);
    assert_eq!(named("Adam")["gflops"], json!(null));
    assert!(kernels.iter().all(|kernel| number(&kernel["seconds"]) > 0.0));

    let rate = number(&named("Ppo")["gflops"]);
    let share = rate / number(&report["peak_gflops"]);
    assert!((number(&named("Ppo")["share_of_peak"]) / share - 1.0).abs() < 1e-9);
    let profiled: f64 = kernels
        .iter()
        .filter_map(|kernel| Some(kernel["gflops"].as_f64()? * number(&kernel["seconds"])))
        .sum();
    let each_step = number(&report["gflops"]) / number(&report["steps_per_second"]);
    assert!((profiled / (each_step * steps_per_update() as f64) - 1.0).abs() < 1e-6);
}
