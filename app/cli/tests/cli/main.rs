//! The `rollick` command, run as a script would run it. Tests that need an adapter fail without one.

mod adapters;
mod baselines;
mod bodies;
mod check;
mod clusters;
mod edits;
mod episodic;
mod export;
mod figures;
mod games;
mod gymnasium;
mod hard_rewards;
mod learners;
mod link;
mod logs;
mod own;
mod preview;
mod saving;
mod step;
mod sweep;
mod tables;
mod teaching;
mod train;
mod undefined;
mod until;
mod writing;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;

/// Two seeds of CartPole at 768 steps, with an edit made and another to come.
const RELEASED_RUN: &[u8] =
    include_bytes!("../../../../engine/core/tests/released/format-1.rollick");

/// No test may write to the user's own data folder.
const SPARE_DATA: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/data");

/// A folder to work in, which holds that as `run.rollick`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("run.rollick", RELEASED_RUN);
        folder
    }

    /// `line` is split at its spaces.
    fn rollick(&self, line: &str) -> Command {
        let mut command = rollick(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(&self.0);
        command
    }

    /// The `runs` of a command that succeeds.
    #[track_caller]
    fn run_list(&self, line: &str) -> Vec<Value> {
        self.runs(line).as_array().unwrap().clone()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap_or_default()
    }

    /// What a folder within it holds, hidden files included.
    fn names(&self, folder: &str) -> Vec<String> {
        let entries = self.0.path().join(folder).read_dir().into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        std::fs::write(self.0.path().join(name), bytes).unwrap();
    }
}

fn rollick(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rollick"));
    command.args(arguments).env("ROLLICK_DATA", SPARE_DATA);
    command
}

/// Hides every adapter: Vulkan is the only backend allowed, and it has no driver.
fn without_adapter(arguments: &[&str]) -> Command {
    let mut command = rollick(arguments);
    command.env("WGPU_BACKEND", "vulkan");
    command.env("VK_DRIVER_FILES", "missing.json").env("VK_ICD_FILENAMES", "missing.json");
    command
}

/// The blocks of code of this kind in a guide.
fn blocks(guide: &'static str, kind: &str) -> Vec<&'static str> {
    let all = guide.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    all.filter(|(found, _)| found.trim() == kind).map(|(_, text)| text).collect()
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
