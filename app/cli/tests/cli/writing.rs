//! What holds for every command that writes a file or prints a user's text. None needs an adapter.

use rollick_core::metrics::Stop;
use rollick_core::run_file::RunFile;

use crate::{Folder, RELEASED_RUN, assert_refuses, assert_says, json, stderr, stdout};

#[test]
fn a_folders_name_never_becomes_a_file() {
    let folder = Folder::new();
    for line in [
        "train cartpole --out new/",
        "train cartpole --out new/.",
        "check cartpole --out new/",
        "search cartpole --out new/",
        "record run.rollick --out new/",
        "merge run.rollick --out new/",
        "export run.rollick --csv new/",
        "preview cartpole --gif new/",
        "compare run.rollick --plot new/",
    ] {
        assert_refuses(&mut folder.rollick(line), &["the name of a folder"]);
    }
    assert_eq!(folder.names(""), ["run.rollick"]);
}

#[test]
fn a_file_whose_every_run_failed_is_written_but_is_a_failure() {
    let (folder, mut file) = (Folder::new(), RunFile::read(RELEASED_RUN).unwrap());
    file.manifest.runs[0].account.stop = Some(Stop::Diverged);
    folder.write("half.rollick", &file.to_bytes());
    file.manifest.runs[1].account.stop = Some(Stop::Diverged);
    folder.write("all.rollick", &file.to_bytes());
    for (line, written, status) in [
        ("merge half.rollick --out", "a.rollick", 0),
        ("merge all.rollick --out", "b.rollick", 1),
        ("export half.rollick --csv", "a.csv", 0),
        ("export half.rollick --run 0 --csv", "b.csv", 1),
        ("export all.rollick --csv", "c.csv", 1),
    ] {
        let run = folder.rollick(&format!("{line} {written}")).assert().code(status);
        assert_eq!(stderr(&run).contains("no run could go on"), status == 1);
        assert!(!folder.read(written).is_empty());
    }
}

#[test]
fn a_name_sends_no_control_code_to_the_terminal() {
    let (folder, mut file) = (Folder::new(), RunFile::read(RELEASED_RUN).unwrap());
    file.experiment.name = "a\x1b[2J\u{9b}\nb".into();
    folder.write("odd.rollick", &file.to_bytes());
    folder.write("odd.toml", "env = 'cartpole'\n\"\\e[2J\u{9b}\" = 1".as_bytes());
    let compare = || folder.rollick("compare odd.rollick run.rollick");
    let (table, report) =
        (compare().assert().success(), compare().arg("--json").assert().success());
    let refusal = folder.rollick("check odd.toml").assert().code(2);
    for text in [stdout(&table), stdout(&report), stderr(&refusal)] {
        assert_says(text, &[r"\u001b[2J\u009b"]);
        assert!(!text.contains(['\x1b', '\u{9b}']), "{text:?}");
    }
    assert_eq!(json(&report)["variants"][0]["label"], file.experiment.name);
}
