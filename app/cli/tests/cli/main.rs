//! The `rollick` command, run as a script would run it. Tests that need an adapter fail without one.

mod adapters;
mod check;
mod gymnasium;
mod step;
mod train;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;

fn rollick(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollick"));
    command.args(arguments);
    command
}

/// Hides every adapter: Vulkan is the only backend allowed, and it has no driver.
fn without_adapter(arguments: &[&str]) -> Command {
    let mut command = rollick(arguments);
    command.env("WGPU_BACKEND", "vulkan");
    command.env("VK_DRIVER_FILES", "missing.json").env("VK_ICD_FILENAMES", "missing.json");
    command
}

fn stdout(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stdout).unwrap()
}

fn stderr(run: &Assert) -> &str {
    str::from_utf8(&run.get_output().stderr).unwrap()
}

/// The whole of standard output, as one value.
fn json(run: &Assert) -> Value {
    serde_json::from_str(stdout(run)).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// A list of numbers, or one by itself.
fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| vec![number(value)], |list| list.iter().map(number).collect())
}

#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}");
    }
}

/// Exit status 2, a message, and no result.
#[track_caller]
fn assert_refuses(command: &mut Command, phrases: &[&str]) {
    assert_says(stderr(&command.assert().code(2).stdout("")), phrases);
}

/// What `rollick step` answers to each line.
fn steps(environment: &str, sets: &[&str], lines: &[Value]) -> Vec<Value> {
    let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let mut command = rollick(&["step", environment]);
    command.args(sets.iter().flat_map(|set| ["--set", set])).write_stdin(input);
    let run = command.assert().success();
    let answers: Vec<Value> = stdout(&run).lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(answers.len(), lines.len());
    answers
}
