//! `rollick record`, `[start]` and `train --repeat`. All keep to the released run's shape.

use rollick_core::run_file::RunFile;

use crate::{Folder, assert_refuses, json};

#[test]
fn recorded_episodes_start_a_run_that_repeats_without_their_file() {
    let folder = Folder::with_experiment();
    let mut record = folder.rollick("record run.rollick --episodes 3 --out shown.rollick --json");
    let report = json(&record.assert().success());
    assert_refuses(&mut record, &["already exists", "--force"]);
    let shown = RunFile::read(&folder.read("shown.rollick")).unwrap().experiment.teaching;
    let episodes = &shown.demonstrations.unwrap().episodes;
    assert_eq!(episodes.len(), 3);
    assert_eq!(report["steps"], episodes.iter().map(|one| one.steps).sum::<u32>());
    folder.rollick("record shown.rollick --episodes 1 --out more.rollick").assert().success();
    let more = RunFile::read(&folder.read("more.rollick")).unwrap().experiment.teaching;
    let more = &more.demonstrations.unwrap().episodes;
    assert_eq!(more[..3], episodes[..]);
    assert!(!episodes.contains(&more[3]));

    let start = "--set start.from=demonstrations --set start.cloning_steps=20 --set start.file";
    let cloned = folder.runs(&format!("train e.toml {start}=shown.rollick --out a.rollick"));
    assert_ne!(folder.runs("train e.toml"), cloned);
    assert_refuses(
        &mut folder.rollick(&format!("train pendulum {start}=shown.rollick")),
        &["made in `cartpole`", "`pendulum`"],
    );
    folder.write("shown.rollick", b"");
    assert_eq!(folder.runs("train a.rollick --repeat"), cloned);
}

#[test]
fn a_start_that_is_not_there_or_does_not_fit_is_refused() {
    let folder = Folder::with_experiment();
    for (sets, phrases) in [
        ("start.from=demonstrations", &["does not hold", "start.file"][..]),
        ("start.from=demonstrations --set start.file=run.rollick", &["holds no demonstrations"]),
        ("start.from=policy --set start.file=gone.rollick", &["gone.rollick"]),
        ("start.from=policy --set start.file=run.rollick --set start.run=2", &["run 2"]),
        (
            "start.from=policy --set start.file=run.rollick --set learner.hidden=[4]",
            &["learner.hidden", "[4]"],
        ),
        ("start.file=run.rollick", &["start.from"]),
    ] {
        for command in ["train", "check"] {
            assert_refuses(&mut folder.rollick(&format!("{command} e.toml --set {sets}")), phrases);
        }
    }
    let swept = "start.from=policy --set start.file=run.rollick --set sweep.learner.observation_clip=[10,2]";
    assert_refuses(
        &mut folder.rollick(&format!("train e.toml --set {swept}")),
        &["observation_clip", "where"],
    );
}

#[test]
fn one_sweep_compares_a_start_with_scratch() {
    let folder = Folder::with_experiment();
    let hashes = |sets: &str| -> Vec<_> {
        let command = format!("train e.toml --json --set start.file=run.rollick --set {sets}");
        let report = json(&folder.rollick(&command).assert().success());
        report["runs"].as_array().unwrap().iter().map(|run| run["weights_sha256"].clone()).collect()
    };
    let apart = ["scratch", "policy"].map(|from| hashes(&format!("start.from={from}")));
    assert_ne!(apart[0], apart[1]);
    let swept = hashes(r#"start.from=scratch --set sweep.start.from=["scratch","policy"]"#);
    assert_eq!(swept, apart.concat());
}
