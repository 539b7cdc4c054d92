//! `rollick export`. Other tools' own readers check ONNX and TensorBoard files, in `interop/`.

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
