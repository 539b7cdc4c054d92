//! Recording a log, learning from it and estimating by it.

use crate::{Folder, assert_refuses, assert_says, blocks, json, number, stderr, stdout};

const GUIDE: &str = include_str!("../../../../docs/guides/logs.md");

/// Each command is cut to a few steps. What the whole of them achieve is among the long checks.
#[test]
fn the_guides_first_commands_work_and_a_run_file_knows_its_log() {
    let folder = Folder::new();
    folder.write("plant.toml", blocks(GUIDE, "toml")[0].as_bytes());
    let mut printed = String::new();
    let lines = blocks(GUIDE, "sh").into_iter().take(2).flat_map(str::lines);
    for line in lines.map(|line| line.strip_prefix("rollick ").unwrap()) {
        let shortened = match line.split(' ').next() {
            Some("train") => " --set steps=256 --set learner.hidden=[4]",
            Some("estimate") => " --steps 64",
            _ => "",
        };
        let run = folder.rollick(&(line.replace("500", "12") + shortened)).assert().success();
        printed.extend([stderr(&run), stdout(&run)]);
    }
    let read =
        "The log has 2,400 steps in 12 episodes, of length 200. Their endings: 12 truncated.";
    assert_says(
        &printed,
        &[read, "there is no score", "It is no score", "too few for an interval"],
    );
    assert!(!folder.read("policy.onnx").is_empty());
    assert_refuses(&mut folder.rollick("eval plant.rollick"), &["no environment to play in"]);

    // All twelve episodes are new to a run on another log.
    let log = String::from_utf8(folder.read("log.csv")).unwrap();
    folder.write(
        "changed.csv",
        log.replacen(",0,0\n", ",0,0\n\n", 1).replace("\n11,199,", "\n12,199,").as_bytes(),
    );
    let estimated =
        folder.rollick("estimate plant.rollick --data changed.csv --steps 64 --json").assert();
    let run = &json(&estimated.success())["runs"][0];
    assert!(
        number(&run["low"]) < number(&run["value"]) && number(&run["value"]) < number(&run["high"])
    );
    assert_eq!(run["episodes"], 13);
    assert_says(&run["remarks"].to_string(), &["may flatter it"]);

    std::fs::rename(folder.0.path().join("log.csv"), folder.0.path().join("moved.csv")).unwrap();
    let resume = "train plant.rollick --set steps=512";
    assert_refuses(
        &mut folder.rollick(resume),
        &["cannot read the log `log.csv`", "--set data.file=PATH"],
    );
    let changed = format!("{resume} --set data.file=changed.csv");
    assert_refuses(&mut folder.rollick(&changed), &["the log `changed.csv` has changed"]);
    std::fs::create_dir(folder.0.path().join("runs")).unwrap();
    let resumed =
        folder.run_list(&format!("{resume} --set data.file=moved.csv --out runs/on.rollick"));
    let repeated = folder.run_list("train runs/on.rollick --repeat");
    assert_eq!(resumed[0]["weights_sha256"], repeated[0]["weights_sha256"]);
    assert!(resumed[0]["score"].is_null());
}

#[test]
fn recording_needs_a_player_and_noise_that_suits_its_actions() {
    let folder = Folder::new();
    assert_refuses(&mut folder.rollick("record cartpole --out a.csv"), &["--random-share 1"]);
    assert_refuses(
        &mut folder.rollick("record run.rollick --noise 0.1 --out a.csv"),
        &["is for controls"],
    );
    assert_refuses(
        &mut folder.rollick("record run.rollick --noise 0.1 --out a.rollick"),
        &["ends in `.csv`"],
    );
    assert_refuses(&mut folder.rollick("estimate run.rollick"), &["--data LOG"]);

    folder
        .rollick("record run.rollick --run 1 --episodes 3 --random-share 0.5 --out a.csv")
        .assert()
        .success();
    let checked = folder.rollick("check a.csv").assert().success();
    assert_says(stderr(&checked), &["in 3 episodes", " terminated", "choice action: 0 to 1"]);
    assert_says(stdout(&checked), &["kind = \"iql\"", "sha256 = "]);
}

const TINY: &str = "--set steps=128 --set learner.hidden=[4] --set learner.kind=bc";
const NARROW: &str =
    "observation:cos_theta,observation:sin_theta,observation:theta_dot,action:torque
1,0,0,0.4\n0,1,1,0.6\n1,0,2,0.5\n";

#[test]
fn shards_keep_their_log_between_folders_and_a_start_keeps_its_controls_ranges() {
    let folder = Folder::new();
    folder.write("log.csv", NARROW.as_bytes());
    std::fs::create_dir_all(folder.0.path().join("a/b")).unwrap();
    for (shard, out) in [("1/2", "a/1.rollick"), ("2/2", "2.rollick")] {
        let train = format!("train log.csv {TINY} --set seeds=2 --shard {shard} --out {out}");
        folder.rollick(&train).assert().success();
    }
    folder.rollick("merge a/1.rollick 2.rollick --out a/b/all.rollick").assert().success();
    folder.rollick("train a/b/all.rollick --no-save").assert().success();
    std::fs::rename(folder.0.path().join("log.csv"), folder.0.path().join("moved.csv")).unwrap();
    let moved = "train a/b/all.rollick --set data.file=moved.csv --out a/moved.rollick";
    folder.rollick(moved).assert().success();
    folder.rollick("train a/moved.rollick --no-save").assert().success();

    let start = "check pendulum --set learner.hidden=[4] --set start.from=policy --set start.file=2.rollick --set start.run=1";
    assert_refuses(&mut folder.rollick(start), &["`torque` from 0.4 to 0.6", "from -2 to 2"]);
}
