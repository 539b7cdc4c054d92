//! Sweeps from the command line: shards, merging, comparing, robustness and search.

use serde_json::{Value, json};

use crate::{Folder, assert_refuses, assert_says, json, number, stderr, stdout};

const RELEASED_SWEEP: &[u8] =
    include_bytes!("../../../../engine/core/tests/released/format-2.rollick");

/// With the released sweep as `all.rollick`, and its experiment as `sweep.toml`.
fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("all.rollick", RELEASED_SWEEP);
    folder.write(
        "sweep.toml",
        stdout(&folder.rollick("check all.rollick").assert().success()).as_bytes(),
    );
    folder
}

impl Folder {
    fn json(&self, line: &str) -> Value {
        json(&self.rollick(&format!("{line} --json")).assert().success())
    }
}

fn column(runs: &Value, field: &str) -> Value {
    runs.as_array().unwrap().iter().map(|run| run[field].clone()).collect()
}

#[test]
fn shards_merge_to_the_whole_sweep_and_a_wrong_set_is_named() {
    let folder = folder();
    let whole = folder.json("train sweep.toml")["runs"].take();
    assert_eq!(column(&whole, "seed"), json!([7, 8, 9, 7, 8, 9]));
    assert_eq!(whole[3]["variant"], json!({ "reward.upright.weight": 3.0 }));

    for shard in 0..3 {
        folder.json(&format!("train sweep.toml --shard {shard}/3 --out {shard}.rollick"));
    }
    assert_eq!(
        folder.json("merge 0.rollick 2.rollick 1.rollick --out merged.rollick")["runs"],
        whole
    );
    assert_eq!(
        column(&folder.json("eval merged.rollick")["runs"], "score"),
        column(&whole, "score")
    );

    assert_eq!(
        column(&folder.json("compare 0.rollick 1.rollick 2.rollick")["variants"], "runs"),
        json!([3, 3])
    );
    let wrong =
        ["shard 1/3 is doubled", "shard 2/3 is missing", "`run.rollick` is of another experiment"];
    assert_refuses(
        &mut folder.rollick("merge 1.rollick 1.rollick 0.rollick run.rollick --out new.rollick"),
        &wrong,
    );
    assert_refuses(
        &mut folder.rollick("merge 0.rollick 1.rollick 2.rollick --out run.rollick"),
        &["already holds"],
    );
    assert_refuses(
        &mut folder.rollick("train sweep.toml --shard 1/3 --out 2.rollick"),
        &["already holds"],
    );
    assert_refuses(
        &mut folder.rollick("train sweep.toml --shard 1/7"),
        &["no shard 1/7 of 6 runs"],
    );
}

#[test]
fn a_released_sweep_is_compared_exported_and_trained_further() {
    let folder = folder();
    let compared = folder.json("compare all.rollick --plot plot.png");
    assert_eq!(column(&compared["variants"], "label"), json!(["upright = 0", "upright = 3"]));
    let first = &compared["variants"][0];
    assert!(
        number(&first["low"]) < number(&first["iqm"])
            && number(&first["iqm"]) < number(&first["high"])
    );
    assert_says(compared["verdict"].as_str().unwrap(), &["too few seeds"]);
    assert!(folder.read("plot.png").starts_with(b"\x89PNG"));
    assert_says(
        stderr(&folder.rollick("compare all.rollick run.rollick").assert().success()),
        &["different budgets"],
    );

    folder.json("export all.rollick --run 4 --csv one.csv --onnx one.onnx");
    let table = String::from_utf8(folder.read("one.csv")).unwrap();
    assert!(
        table
            .lines()
            .skip(1)
            .all(|row| row.split(',').nth(1) == Some("8") && row.ends_with(",1,3.0")),
        "{table}"
    );
    assert_eq!(
        column(&folder.json("train all.rollick --set steps=512")["runs"], "steps"),
        json!(vec![512; 6])
    );
    assert_refuses(
        &mut folder.rollick("train all.rollick --set learner.gamma=0.5"),
        &["no change but of `steps`"],
    );
}

#[test]
fn robustness_marks_the_training_range() {
    let folder = folder();
    let line = "robustness all.rollick --run 5 --over half_length=0.5:2:4 --over force=10:20:2";
    let grid = folder.json(line);
    assert_eq!(
        (&grid["axes"][0]["values"], &grid["axes"][0]["trained"]),
        (&json!([0.5, 1.0, 1.5, 2.0]), &json!([0.25, 1.0]))
    );
    assert!(number(&grid["worst"]) < number(&grid["mean"]));
    let printed = folder.rollick(line).assert().success();
    assert_eq!(
        stdout(&printed).lines().map(|row| row.matches('[').count()).collect::<Vec<_>>()[..3],
        [0, 0, 2]
    );
    assert_refuses(
        &mut folder.rollick("robustness all.rollick --over forse"),
        &["did you mean `force`?"],
    );
    assert_refuses(
        &mut folder.rollick("robustness all.rollick --over force=0:999"),
        &["from 0 to 100"],
    );
}

#[test]
fn a_search_reports_its_winner_beside_the_start_and_writes_it() {
    let folder = folder();
    let found = folder.json("search sweep.toml --over learner.gamma=0.5:1 --population 3 --generations 2 --out best.toml");
    assert_eq!(column(&found["variants"], "label"), json!(["start", "winner"]));
    assert_eq!(found["winner"], found["generations"][1][0]["settings"]);
    assert_eq!(
        folder.json("check best.toml")["learner"]["gamma"],
        found["winner"]["learner.gamma"]
    );
    assert_refuses(
        &mut folder.rollick("search sweep.toml --out best.toml"),
        &["must be a new file"],
    );
}
