//! `rollick export`. Other tools' own readers check ONNX and TensorBoard files, in `interop/`.

use rollick_core::figure::Format;
use rollick_export::Kind;

use crate::{Folder, RELEASED_RUN, assert_refuses, json};

fn table(bytes: Vec<u8>) -> Vec<Vec<String>> {
    String::from_utf8(bytes)
        .unwrap()
        .lines()
        .map(|line| line.split(',').map(String::from).collect())
        .collect()
}

fn column<'a>(table: &'a [Vec<String>], name: &str) -> impl Iterator<Item = &'a str> {
    let at = table[0].iter().position(|cell| cell == name).unwrap_or_else(|| panic!("no {name}"));
    table[1..].iter().map(move |row| row[at].as_str())
}

#[test]
fn metrics_and_policies_need_no_gpu() {
    let folder = Folder::new();
    let mut command = folder.rollick(
        "export run.rollick --run 1 --onnx p.onnx --csv m.csv --png c.png --tensorboard tb --json",
    );
    let run = command.env("WGPU_ADAPTER_NAME", "no such adapter").assert().success();
    assert_eq!(json(&run)["files"].as_array().unwrap().len(), 4);
    assert_eq!(column(&table(folder.read("m.csv")), "seed").collect::<Vec<_>>(), ["8"; 10]);
    assert!(folder.read("c.png").starts_with(b"\x89PNG"));
    assert!(!folder.read("tb/seed-8/events.out.tfevents.0.rollick").is_empty());
}

#[test]
fn an_episode_is_written_as_steps_and_as_an_animation() {
    let folder = Folder::new();
    folder
        .rollick("export run.rollick --episode best --steps s.csv --gif e.gif")
        .assert()
        .success();
    let steps = table(folder.read("s.csv"));
    assert!(steps[0].iter().all(|cell| cell.starts_with(char::is_alphabetic)), "{:?}", steps[0]);
    let sum = |name| column(&steps, name).map(|cell| cell.parse::<f64>().unwrap()).sum::<f64>();
    assert_eq!(sum("paid:alive"), steps.len() as f64 - 1.0);
    assert!(
        (sum("paid:alive") + sum("paid:=1+1") + sum("paid:upright") - sum("reward")).abs() < 1e-3
    );
    assert!(sum("terminated") + sum("truncated") >= 1.0);
    assert!(folder.read("e.gif").starts_with(b"GIF89a"));
}

#[test]
fn a_wrong_run_or_target_is_refused() {
    let folder = Folder::new();
    assert_refuses(
        &mut folder.rollick("export run.rollick --run 2 --onnx p.onnx"),
        &["no run 2", "0 to 1"],
    );
    assert_refuses(&mut folder.rollick("export run.rollick --csv run.rollick"), &["would be lost"]);
    for name in ["cut.rollick", "mine.toml"] {
        folder.write(name, b"work");
        assert_refuses(
            &mut folder.rollick(&format!("export run.rollick --csv {name}")),
            &["would be lost"],
        );
    }
    assert_refuses(&mut folder.rollick("export run.rollick --csv a --steps a"), &["two exports"]);
    assert_refuses(&mut folder.rollick("export run.rollick"), &["--onnx"]);
    assert_eq!(folder.read("run.rollick"), RELEASED_RUN);
}

#[test]
fn an_export_replaces_an_earlier_one_of_its_kind_and_nothing_else() {
    let folder = Folder::new();
    let all = "export run.rollick --c c --onnx onnx --csv csv --png png --gif gif --steps steps";
    folder.rollick(all).assert().success();
    let first = folder.read("onnx");
    folder.rollick("export run.rollick --run 1 --onnx onnx --c c --csv csv").assert().success();
    assert_ne!(folder.read("onnx"), first);
    for (kind, name) in
        [(Kind::Figure(Format::Png), "png"), (Kind::Gif, "gif"), (Kind::Steps, "steps")]
    {
        assert!(kind.matches(&folder.read(name)), "{name}");
    }

    folder.write("env.png", b"fn step() {}");
    let before = ["onnx", "csv", "png", "gif", "steps", "env.png"].map(|name| folder.read(name));
    for line in [
        "export run.rollick --onnx env.png",
        "export run.rollick --c env.png",
        "export run.rollick --c onnx",
        "export run.rollick --onnx c",
        "export run.rollick --onnx onnx --csv steps",
        "export run.rollick --steps csv",
        "export run.rollick --png gif",
        "export run.rollick --gif png",
        "export run.rollick --tensorboard onnx",
        "preview cartpole --gif env.png",
        "compare run.rollick --plot env.png",
        "robustness run.rollick --over force --plot env.png",
    ] {
        assert_refuses(&mut folder.rollick(line), &["would be lost"]);
    }
    assert!(
        ["onnx", "csv", "png", "gif", "steps", "env.png"].map(|name| folder.read(name)) == before
    );
}

#[test]
fn a_folder_for_tensorboard_holds_the_new_export_alone() {
    let folder = Folder::new();
    folder.rollick("export run.rollick --tensorboard logs/a/").assert().success();
    assert_eq!(folder.names("logs/a"), ["seed-7", "seed-8"]);
    folder.rollick("export run.rollick --run 1 --tensorboard logs/a").assert().success();
    assert_eq!([folder.names("logs"), folder.names("logs/a")], [["a"], ["seed-8"]]);

    folder.write("logs/a/seed-8/notes.txt", b"mine");
    for (options, phrase) in
        [("logs/a", "notes.txt"), ("logs", "would be lost"), ("b --csv b/m.csv", "within")]
    {
        let line = format!("export run.rollick --tensorboard {options}");
        assert_refuses(&mut folder.rollick(&line), &[phrase]);
    }
    assert_eq!(folder.read("logs/a/seed-8/notes.txt"), b"mine");
}
