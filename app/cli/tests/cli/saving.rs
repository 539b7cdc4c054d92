//! `rollick train --out`, going on from its file, and `rollick eval`. All keep to the released run's shape.

use rollick_core::run_file::RunFile;
use rollick_core::shelf::Kept;
use rollick_system::Shelf;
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
        &["changing `learner.hidden` needs a fresh start"],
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

/// The released run, as if it had taken an hour.
fn long_run() -> RunFile {
    let mut file = RunFile::read(RELEASED_RUN).unwrap();
    file.manifest.seconds = 3600.0;
    file
}

/// Those in the folder's `data`, as the desktop app lists them.
fn kept_runs(folder: &Folder) -> Vec<RunFile> {
    let shelf = Shelf::new(&folder.0.path().join("data"));
    let read = |kept: &Kept| RunFile::read(&shelf.read(&kept.id).unwrap()).unwrap();
    shelf.list().unwrap().iter().map(read).collect()
}

#[test]
fn a_long_run_is_kept_without_out_unless_that_is_declined() {
    let folder = Folder::new();
    folder.write("long.rollick", &long_run().to_bytes());
    let train = |options: &str| {
        let mut command = folder.rollick(&format!("train long.rollick --set {options}"));
        command.env("ROLLICK_DATA", "data").assert().success()
    };
    assert_says(stdout(&train("steps=1024 --no-save")), &["Nothing was saved"]);
    train("steps=1024 --out a.rollick");
    assert!(kept_runs(&folder).is_empty());

    let run = train("steps=1024");
    let name = folder.names("data/runs").into_iter().find(|name| name.ends_with(".rollick"));
    assert_says(stdout(&run), &["Kept in data", &name.unwrap()]);
    let [kept] = &kept_runs(&folder)[..] else { panic!("there is not one copy") };
    assert_eq!(kept.weights, RunFile::read(&folder.read("a.rollick")).unwrap().weights);
}

#[test]
fn a_damaged_file_is_named() {
    let folder = Folder::with_experiment();
    folder.write("cut.rollick", &RELEASED_RUN[..999]);
    assert_refuses(&mut folder.rollick("train cut.rollick"), &["cut short", "cut.rollick"]);
    assert_refuses(&mut folder.rollick("record e.toml --out a.rollick"), &["not a run file"]);
}

#[cfg(target_os = "linux")]
mod mishaps {
    use std::io::Write;
    use std::process::{Child, Command, Stdio};
    use std::thread::sleep;
    use std::time::Duration;

    use assert_cmd::assert::OutputAssertExt;

    use super::*;

    const SIGHUP: u32 = 1;
    const SIGINT: u32 = 2;

    /// Trains without end into `a.rollick`, and returns once it has saved. A write past a limit on
    /// the size of files fails, as on a full disk, and raises no signal. Hangups are ignored, as under `nohup`.
    fn saving(folder: &Folder, source: &str) -> Child {
        let before = folder.read("a.rollick");
        let script = format!(
            "trap '' XFSZ HUP; exec \"$0\" train {source} --set steps=1e11 --out a.rollick"
        );
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_rollick")]).current_dir(&folder.0);
        let mut child =
            command.env("ROLLICK_DATA", crate::SPARE_DATA).stderr(Stdio::piped()).spawn().unwrap();
        while folder.read("a.rollick") == before {
            assert!(child.try_wait().unwrap().is_none(), "{:?}", child.wait_with_output());
            sleep(Duration::from_millis(20));
        }
        child
    }

    /// Whether a signal is in one of the masks that Linux lists for a process.
    fn has_signal(child: &Child, mask: &str, signal: u32) -> bool {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let bits = status.lines().find_map(|line| line.strip_prefix(mask)).unwrap();
        u64::from_str_radix(bits.trim(), 16).unwrap() >> (signal - 1) & 1 == 1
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
    fn a_training_run_keeps_its_file_to_itself_and_outlasts_a_hangup_under_nohup() {
        let folder = Folder::with_experiment();
        let mut child = saving(&folder, "e.toml");
        let ignores_hangups = has_signal(&child, "SigIgn:", SIGHUP);
        let others = ["train e.toml", "merge run.rollick", "record run.rollick"]
            .map(|line| folder.rollick(&format!("{line} --out a.rollick --force")).assert());
        child.kill().unwrap();
        child.wait().unwrap();

        assert!(ignores_hangups);
        for other in others {
            assert_says(stderr(&other.code(2)), &["another Rollick command is writing it"]);
        }
        folder.rollick("export a.rollick --csv m.csv").assert().success();
        assert_eq!(folder.names(""), ["a.rollick", "e.toml", "m.csv", "run.rollick"]);
    }

    #[test]
    fn ctrl_c_keeps_a_long_run_that_has_no_out_and_says_where() {
        let folder = Folder::new();
        folder.write("long.rollick", &long_run().to_bytes());
        let mut command = Command::new(env!("CARGO_BIN_EXE_rollick"));
        command.args(["train", "long.rollick", "--set", "steps=1e11"]).current_dir(&folder.0);
        let mut child = command.env("ROLLICK_DATA", "data").stderr(Stdio::piped()).spawn().unwrap();
        while kept_runs(&folder).is_empty() {
            assert!(child.try_wait().unwrap().is_none(), "{:?}", child.wait_with_output());
            sleep(Duration::from_millis(20));
        }
        afflict(&child, "kill -INT");
        let ended = child.wait_with_output().unwrap().assert().code(1);
        assert_says(stderr(&ended), &["Keeping a copy in data", "rollick train 'data/runs/"]);
        assert!(matches!(&kept_runs(&folder)[..], [kept] if kept.steps() > 768));
    }

    #[test]
    fn a_failed_save_is_a_failure_even_if_nobody_reads_the_output_and_a_long_run_is_kept() {
        let folder = Folder::new();
        std::fs::create_dir(folder.0.path().join("disk")).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_rollick"));
        command.args("train /dev/stdin --set steps=1024 --out disk/x.rollick".split(' '));
        command.current_dir(&folder.0).env("ROLLICK_DATA", "data").stdin(Stdio::piped());
        let unread = std::io::pipe().unwrap().1;
        let mut child = command.stdout(unread).stderr(Stdio::piped()).spawn().unwrap();
        // It catches Ctrl-C once it has claimed its file, and trains only once its source has ended.
        let mut source = child.stdin.take().unwrap();
        source.write_all(&long_run().to_bytes()).unwrap();
        while !has_signal(&child, "SigCgt:", SIGINT) {
            assert!(child.try_wait().unwrap().is_none(), "{:?}", child.wait_with_output());
            sleep(Duration::from_millis(20));
        }
        std::fs::remove_dir_all(folder.0.path().join("disk")).unwrap();
        drop(source);
        let ended = child.wait_with_output().unwrap().assert().code(1);
        assert_says(stderr(&ended), &["error: cannot write `disk/x.rollick`", "Kept in data"]);
        assert!(matches!(&kept_runs(&folder)[..], [kept] if kept.steps() == 1024));
    }

    #[test]
    fn a_full_disk_leaves_the_earlier_export() {
        let folder = Folder::new();
        folder.rollick("export run.rollick --onnx p.onnx").assert().success();
        let earlier = folder.read("p.onnx");
        let script =
            "trap '' XFSZ; ulimit -f 0; exec \"$0\" export run.rollick --run 1 --onnx p.onnx";
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_rollick")]).current_dir(&folder.0);
        assert_says(stderr(&command.assert().code(1)), &["cannot write"]);
        assert_eq!(folder.read("p.onnx"), earlier);
        assert_eq!(folder.names(""), ["p.onnx", "run.rollick"]);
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
