//! `rollick train --out`, going on from its file, and `rollick eval`. All keep to the released run's shape.

use rollick_core::run_file::RunFile;
use serde_json::Value;

use crate::{Folder, RELEASED_RUN, assert_refuses, assert_says, json, number, stderr, stdout};

impl Folder {
    /// With the released run's experiment as `e.toml`.
    pub(crate) fn with_experiment() -> Self {
        let folder = Self::new();
        folder
            .write("e.toml", RunFile::read(RELEASED_RUN).unwrap().experiment.to_toml().as_bytes());
        folder
    }

    pub(crate) fn runs(&self, line: &str) -> Value {
        json(&self.rollick(line).arg("--json").assert().success())["runs"].take()
    }
}

#[test]
fn going_on_from_a_file_gives_what_one_go_would() {
    let folder = Folder::with_experiment();
    let whole = folder.runs("train e.toml --set steps=2048");
    folder.runs("train e.toml --set steps=384 --out a.rollick");
    folder.runs("train a.rollick --set steps=896 --out a.rollick");
    assert_eq!(folder.runs("train a.rollick --set steps=2048"), whole);
}

#[test]
fn a_change_to_a_run_file_is_an_edit_that_repeats() {
    let folder = Folder::with_experiment();
    folder.runs("train e.toml --out a.rollick");
    let changed =
        folder.runs("train a.rollick --set steps=2048 --set reward.alive.weight=3 --out a.rollick");
    folder.write(
        "again.toml",
        &folder.rollick("check a.rollick").assert().success().get_output().stdout,
    );
    assert_eq!(folder.runs("train again.toml"), changed);
    assert_ne!(folder.runs("train e.toml --set steps=2048"), changed);
    assert_refuses(
        &mut folder.rollick("train a.rollick --set learner.hidden=[4]"),
        &["fresh start"],
    );
}

#[test]
fn a_run_file_of_format_1_keeps_its_weights_and_trains_on() {
    let (folder, file) = (Folder::new(), RunFile::read(RELEASED_RUN).unwrap());
    let evaluated = folder.runs("eval run.rollick --episodes 400");
    for (run, saved) in evaluated.as_array().unwrap().iter().zip(&file.manifest.runs) {
        let before = saved.account.evaluation.as_ref().unwrap();
        assert_eq!(
            (&run["weights_sha256"], &run["steps"]),
            (&saved.weights_sha256.clone().into(), &768.into())
        );
        assert!(
            (number(&run["score"]) - f64::from(before.mean.score)).abs()
                <= 4.0 * f64::from(before.score_error)
        );
    }
    assert_eq!(folder.runs("train run.rollick --set steps=2048")[1]["steps"], 2048);
    assert_eq!(folder.read("run.rollick"), RELEASED_RUN);
}

#[test]
fn without_out_the_last_line_says_that_nothing_was_saved() {
    let run = Folder::with_experiment().rollick("train e.toml").assert().success();
    assert_says(stdout(&run).lines().last().unwrap(), &["Nothing was saved"]);
}

#[test]
fn an_unrelated_file_is_replaced_only_on_request() {
    let folder = Folder::with_experiment();
    folder.write("thesis.txt", b"years of work");
    for line in [
        "e.toml --out thesis.txt",
        "e.toml --out e.toml",
        "pendulum --out run.rollick",
        "e.toml --set steps=1 --out run.rollick",
    ] {
        assert_refuses(
            &mut folder.rollick(&format!("train {line}")),
            &["already holds", "--force"],
        );
    }
    assert_refuses(&mut folder.rollick("train e.toml --out no/such.rollick"), &["cannot write"]);
    assert_eq!(
        (folder.read("thesis.txt"), folder.read("run.rollick")),
        (b"years of work".into(), RELEASED_RUN.into())
    );

    folder.runs("train e.toml --out thesis.txt --force");
    assert!(RunFile::read(&folder.read("thesis.txt")).is_ok());
}

#[test]
fn less_training_never_replaces_more() {
    let folder = Folder::with_experiment();
    let run = folder.rollick("train e.toml --until 1 --out run.rollick").assert().success();
    assert_says(stdout(&run), &["Nothing was saved", "768 steps"]);
    assert_eq!(folder.read("run.rollick"), RELEASED_RUN);
    assert_says(
        stdout(&folder.rollick("train e.toml --out run.rollick").assert().success()),
        &["Saved to"],
    );
}

#[test]
fn a_damaged_file_is_named() {
    let folder = Folder::with_experiment();
    folder.write("cut.rollick", &RELEASED_RUN[..999]);
    assert_refuses(&mut folder.rollick("train cut.rollick"), &["cut short", "cut.rollick"]);
    assert_refuses(&mut folder.rollick("eval e.toml"), &["not a run file"]);
}

#[cfg(target_os = "linux")]
mod mishaps {
    use std::process::{Child, Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use assert_cmd::assert::OutputAssertExt;

    use super::*;

    /// Trains without end into `a.rollick`, and returns once it has saved. A write past a limit on
    /// the size of files fails, as on a full disk, and raises no signal.
    fn saving(folder: &Folder, source: &str) -> Child {
        let before = folder.read("a.rollick");
        let script =
            format!("trap '' XFSZ; exec \"$0\" train {source} --set steps=1e11 --out a.rollick");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_rollick")]).current_dir(&folder.0);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        while folder.read("a.rollick") == before {
            assert!(child.try_wait().unwrap().is_none(), "{:?}", child.wait_with_output());
            sleep(Duration::from_millis(20));
        }
        child
    }

    fn afflict(child: &Child, command: &str) {
        let script = format!("{command} {}", child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    }

    #[test]
    fn stopped_or_killed_at_random_moments_a_run_ends_with_the_same_weights() {
        let (folder, mut rng) = (Folder::with_experiment(), fastrand::Rng::with_seed(5));
        for (source, signal) in [("e.toml", "KILL"), ("a.rollick", "INT"), ("a.rollick", "KILL")] {
            let child = saving(&folder, source);
            sleep(Duration::from_millis(rng.u64(..700)));
            afflict(&child, &format!("kill -{signal}"));
            let ended = child.wait_with_output().unwrap().assert();
            if signal == "INT" {
                assert_says(stderr(&ended.code(1)), &["Stopped and saved at"]);
            }
        }
        let steps = RunFile::read(&folder.read("a.rollick")).unwrap().steps() + 1000;
        let [resumed, whole] = ["a.rollick", "e.toml"]
            .map(|source| folder.runs(&format!("train {source} --set steps={steps}")));
        assert_eq!(resumed, whole);
    }

    #[test]
    fn a_full_disk_leaves_the_last_good_file() {
        let folder = Folder::with_experiment();
        let child = saving(&folder, "e.toml");
        afflict(&child, "prlimit --fsize=4096 --pid");
        afflict(&child, "kill -INT");
        assert_says(
            stderr(&child.wait_with_output().unwrap().assert().code(1)),
            &["cannot write", "a.rollick"],
        );
        assert!(RunFile::read(&folder.read("a.rollick")).is_ok());
        assert_eq!(folder.0.path().read_dir().unwrap().count(), 3, "no half-written file is left");
    }
}
