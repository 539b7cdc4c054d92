//! Tables, and the guide that takes one from a CSV file to C.

use crate::{Folder, assert_refuses, assert_says, blocks, json, number, stderr, stdout};

const GUIDE: &str = include_str!("../../../../docs/guides/own-problem.md");
const SALES: &[u8] = include_bytes!("../../../../docs/guides/sales.csv");

/// Training is cut to one small update. That the whole of it beats the rule is one of the long checks.
#[test]
fn the_guides_commands_work_and_its_run_file_outlasts_the_csv_file() {
    let folder = Folder::new();
    folder.write("sales.csv", SALES);
    folder.write("shop.toml", blocks(GUIDE, "toml")[0].as_bytes());
    let mut printed = String::new();
    for line in blocks(GUIDE, "sh").into_iter().flat_map(str::lines) {
        let Some(line) = line.strip_prefix("rollick ") else { continue };
        let mut command = folder.rollick(&line.replace('"', ""));
        if line.starts_with("train") {
            command.args(
                ["steps=1", "env.count=64", "learner.hidden=[4]"]
                    .map(|set| ["--set", set])
                    .concat(),
            );
        }
        let run = command.assert().success();
        printed.extend([stderr(&run), stdout(&run)]);
        if line.starts_with("train") {
            std::fs::remove_file(folder.0.path().join("sales.csv")).unwrap();
        }
    }
    assert_says(&printed, &[blocks(GUIDE, "")[0].trim(), "level = 27", "policy minus baseline"]);
    let header = String::from_utf8(folder.read("policy.h")).unwrap();
    assert_says(&header, &["POLICY_OBSERVATIONS 4", "due_3", "policy_act"]);

    // Nothing is ever sold, so the rule's 25 cases lie there.
    folder.write("closed.csv", b"Bottles\n0\n0");
    let closed =
        folder.rollick("eval shop.rollick --set env.tables.demand=closed.csv --json").assert();
    assert!((number(&json(&closed.success())["baselines"][0]["score"]) + 25.0).abs() < 0.5);
    let resumed = "train shop.rollick --set steps=9k --set env.tables.demand=closed.csv";
    assert_refuses(&mut folder.rollick(resumed), &["`env.tables.demand.file` needs a fresh start"]);
}

#[test]
fn a_file_is_found_from_the_experiment_unless_a_set_names_it() {
    let folder = Folder::new();
    std::fs::create_dir(folder.0.path().join("in")).unwrap();
    folder.write("in/e.toml", b"[env]\nid = 'inventory'\ntables.demand = 'd.csv'");
    folder.write("in/d.csv", b"1\n2");
    folder.write("d.csv", b"1\n2\n3");
    let says = |line: &str, phrase| {
        assert_says(stderr(&folder.rollick(line).assert().success()), &[phrase])
    };
    says("check in/e.toml --out e.rollick", "Read 2 rows");
    says("check in/e.toml --set env.tables.demand=d.csv", "Read 3 rows");
    says("check e.rollick --set env.tables.demand=d.csv", "Read 3 rows");
    says("link e.rollick", "carries the rows");

    folder.write("d.csv", "5\n".repeat(2_001).as_bytes());
    let link = folder.rollick("link inventory --set env.tables.demand=d.csv").assert().success();
    assert_says(stderr(&link), &["asks for the CSV file"]);
    std::fs::remove_file(folder.0.path().join("d.csv")).unwrap();
    let opened = format!("check {}", stdout(&link).trim());
    assert_refuses(
        &mut folder.rollick(&opened),
        &["cannot read `d.csv`", "--set env.tables.demand="],
    );
    says(&format!("{opened} --set env.tables.demand=in/d.csv"), "Read 2 rows");
}
