//! `rollick step`.

use serde_json::{Value, json};

use crate::{assert_says, number, rollick, stderr, stdout, steps};

fn start() -> Value {
    json!({ "state": [0.5, 1, 0, 0], "action": 1 })
}

fn go_on() -> Value {
    json!({ "action": 0 })
}

#[test]
fn a_line_without_a_state_goes_on_from_the_last() {
    let episode = steps("cartpole", &[], &[start(), go_on()]);
    let restarted = json!({ "state": episode[0]["next_state"], "action": 0 });
    assert_ne!(episode[1], episode[0]);
    assert_eq!(steps("cartpole", &[], &[restarted])[0], episode[1]);
}

#[test]
fn prev_is_the_given_state_on_a_first_step_and_the_last_state_after() {
    let answers = steps("cartpole", &["reward.alive.expr=prev(x)"], &[start(), go_on(), start()]);
    assert_eq!(answers[0]["reward"], 0.5);
    assert_eq!(answers[1]["reward"], answers[0]["next_state"][0]);
    assert_eq!(answers[2], answers[0]);
}

#[test]
fn terms_are_weighted_and_sum_to_the_reward() {
    let sets = ["reward.alive.weight=100", "reward.time={expr='t', weight=-0.5}"];
    let answers = steps("cartpole", &sets, &[start(), go_on()]);
    assert_eq!(answers[1]["terms"], json!({ "alive": 100.0, "time": -1.0 }));
    assert_eq!(answers[1]["reward"], 99.0);
}

#[test]
fn an_episode_is_truncated_at_its_time_limit_and_a_state_resets_the_clock() {
    let mut lines = vec![json!({ "action": [0] }); 201];
    lines[0]["state"] = json!([3, 0]);
    lines[200]["state"] = json!([3, 0]);
    for (step, answer) in (1..).zip(steps("pendulum", &[], &lines)) {
        assert_eq!(answer["truncated"], step == 200, "step {step}");
        assert_eq!(answer["terminated"], false);
    }
}

#[test]
fn a_ranged_parameter_is_at_its_midpoint() {
    let with = |set| steps("cartpole", &[set], &[start()]);
    let midpoint = with("env.params.force=20");
    assert_eq!(with("env.params.force=[10, 30]"), midpoint);
    assert!(number(&midpoint[0]["next_state"][1]) > 1.3, "the default force gives 1.2");
}

#[test]
fn input_from_windows_and_blank_lines_are_ordinary() {
    let input = "\u{feff}{\"state\": [0.5, 1, 0, 0], \"action\": [1.0]}\r\n\r\n{\"action\": 0}";
    let run = rollick(&["step", "cartpole", "--json"]).write_stdin(input).assert().success();
    let answers: Vec<Value> = stdout(&run).lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(answers, steps("cartpole", &[], &[start(), go_on()]));
}

#[test]
fn a_bad_line_is_named_after_the_good_ones_are_answered() {
    let cases: [(&[u8], &str); 9] = [
        (b"left", "column 1"),
        (br#"{"state": [0, 0, 0, 0]}"#, "missing field `action`"),
        (br#"{"stat": [0, 0, 0, 0], "action": 1}"#, "expected one of `state`, `action`, `reset`"),
        (br#"{"state": [0, 0], "action": 1}"#, "x, x_dot, theta, theta_dot"),
        (br#"{"state": [1e39, 0, 0, 0], "action": 1}"#, "finite"),
        (br#"{"action": 2}"#, "from 0 to 1"),
        (br#"{"action": 0.5}"#, "whole number"),
        (br#"{"action": "left"}"#, "must be a number"),
        (b"\xff", "UTF-8"),
    ];
    for (line, phrase) in cases {
        let input = [format!("{}\n\n", start()).as_bytes(), line].concat();
        let run = rollick(&["step", "cartpole"]).write_stdin(input).assert().code(2);
        assert_eq!(stdout(&run).lines().count(), 1);
        let example = r#"{"state":[0,0,0,0],"action":0}"#;
        assert_says(stderr(&run), &["line 3 of standard input", phrase, example]);
    }
}

#[test]
fn a_first_line_without_a_state_starts_from_a_reset_that_the_seed_picks() {
    let start_x = |seed| {
        number(&steps("cartpole", &["reward.alive.expr=prev(x)", seed], &[go_on()])[0]["reward"])
    };
    let [first, again, other] = ["seed=1", "seed=1", "seed=2"].map(start_x);
    assert!(first.abs() <= 0.05);
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn an_undefined_reward_is_reported_with_its_term_and_state() {
    let mut command = rollick(&["step", "cartpole", "--set", "reward.alive.expr=log(-x)"]);
    let run = command.write_stdin(start().to_string()).assert().code(1).stdout("");
    assert_says(stderr(&run), &["reward term `alive`", "log", "x = 0.52"]);
}

#[test]
fn each_episode_has_random_numbers_of_its_own() {
    let start = json!({ "state": [0, 0, 0, 0], "action": 1 });
    let answers = steps("cartpole", &["env.observation_noise=0.1"], &[start.clone(), start]);
    assert_eq!(answers[0]["next_state"], answers[1]["next_state"]);
    assert_ne!(answers[0]["observation"], answers[1]["observation"]);
}

#[test]
fn a_reset_shows_a_fresh_start_from_which_the_next_line_goes_on() {
    let (reset, given) =
        (json!({ "reset": true }), json!({ "reset": true, "state": [0.5, 1, 0, 0] }));
    let lines = [reset.clone(), go_on(), reset, go_on(), given];
    let answers = steps("cartpole", &["reward.alive.expr=prev(x)", "score.expr=t"], &lines);
    for episode in answers[..4].chunks(2) {
        assert_eq!(episode[0]["observation"], episode[0]["state"]);
        assert_eq!(
            (&episode[1]["reward"], number(&episode[1]["score"])),
            (&episode[0]["state"][0], 1.0)
        );
    }
    assert_ne!(answers[0], answers[2]);
    assert_eq!(answers[4]["state"], json!([0.5, 1.0, 0.0, 0.0]));
}
