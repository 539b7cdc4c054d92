//! Each limit admits its own value and refuses the next, with no GPU involved.

use rollick_core::Plan;

use crate::{accepted, assert_says, cartpole, refused};

#[track_caller]
fn assert_limit(most: usize, lines: impl Fn(usize) -> String, phrases: &[&str]) {
    accepted(&cartpole(&lines(most)), &[]);
    assert_says(&refused(&cartpole(&lines(most + 1)), &[]), phrases);
}

#[test]
fn a_file_holds_at_most_four_megabytes() {
    let padding = |bytes: usize| "#".repeat(bytes - cartpole("").len());
    assert_limit(4 << 20, padding, &["test.toml", "4 MB"]);
}

#[test]
fn runs_and_lanes_are_limited() {
    assert_limit(4096, |n| format!("seeds = {n}\nenv.count = 256"), &["`seeds`", "4,096"]);
    assert_limit(1 << 20, |n| format!("env.count = {n}"), &["`env.count`", "1,048,576"]);
    assert_limit(
        1 << 18,
        |n| format!("seeds = 4\nenv.count = {n}"),
        &["1,048,580 lanes", "1,048,576", "lower `seeds` or `env.count`"],
    );
    assert_limit(
        1024,
        |n| format!("seeds = 1024\nenv.count = 256\nevaluation.episodes = {n}"),
        &["lower `seeds` or `evaluation.episodes`"],
    );
}

#[test]
fn the_number_of_updates_is_limited() {
    let lines = |updates: usize| {
        let steps = 2 * updates as u64;
        format!("steps = {steps}\nenv.count = 2\nlearner = {{ horizon = 1, minibatches = 1 }}")
    };
    assert_limit(2_000_000_000, lines, &["2,000,000,000 updates"]);
}

#[test]
fn networks_are_limited_in_depth_and_width() {
    assert_limit(4, |n| format!("learner.hidden = {:?}", vec![8; n]), &["1 to 4 widths"]);
    assert_limit(256, |n| format!("learner.hidden = [{n}]"), &["from 1 to 256"]);
}

#[test]
fn terms_are_limited_in_number_and_name() {
    let terms = |count| (0..count).map(|n| format!("reward.t{n}.expr = '1'\n")).collect();
    assert_limit(32, terms, &["at most 32 terms", "t32"]);
    assert_limit(40, |n| format!("reward.'{}'.expr = '1'", "é".repeat(n)), &["40 characters"]);
}

#[test]
fn expressions_are_limited_in_length_and_depth() {
    let sum = |chars: usize| format!("score.expr = '{:>chars$}'", ["x"; 1000].join("+"));
    assert_limit(2000, sum, &["2,000 characters"]);
    for (open, close) in [("(", ")"), ("abs(", ")"), ("-", ""), ("x^", "")] {
        let nested =
            |depth| format!("score.expr = '{}x{}'", open.repeat(depth), close.repeat(depth));
        assert_limit(64, nested, &["deeper than 64"]);
    }
}

#[test]
fn observed_memory_is_limited() {
    let term = |n| format!("reward.a = {{ observe = true, expr = '{}0' }}", "prev(x)+".repeat(n));
    assert_limit(124, term, &["at most 128 observations"]);
}

#[test]
fn edits_are_limited() {
    let edit = "[[edit]]\nupdate = 1\nset = { 'learner.gamma' = 0.5 }\n";
    assert_limit(1000, |n| edit.repeat(n), &["at most 1000 edits"]);
}

#[test]
fn absurd_sizes_and_nesting_are_errors() {
    let cases = [
        "seeds = 9223372036854775807".into(),
        "seeds = 99999999999999999999999".into(),
        "steps = 1e308".into(),
        "env.count = inf".into(),
        format!("name = {}", "[".repeat(100_000)),
        format!("name = {}", "{a=".repeat(100_000)),
        format!("{}a = 1", "a.".repeat(100_000)),
        format!("[{}a]", "a.".repeat(100_000)),
    ];
    for lines in cases {
        assert_says(&refused(&cartpole(&lines), &[]), &["test.toml"]);
    }
    assert_says(&refused(&cartpole(""), &[&format!("{}a=1", "a.".repeat(100_000))]), &["--set"]);
}

#[test]
fn an_experiment_built_in_code_meets_the_same_limits() {
    let mut experiment = accepted(&cartpole(""), &[]);
    experiment.seeds = u32::MAX;
    assert_says(&Plan::new(experiment).unwrap_err(), &["`seeds`", "4,096"]);
}
