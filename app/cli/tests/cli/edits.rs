//! What an edit does to training after it, and to the results of training before it.

use serde_json::json;

use crate::{Folder, assert_refuses, assert_says, json, number, stderr, stdout};

#[test]
fn a_weight_that_was_far_too_large_or_small_leaves_no_trace_in_the_normaliser() {
    let folder = Folder::new();
    let deviation = |name: &str| {
        let file = rollick_core::run_file::RunFile::read(&folder.read(name)).unwrap();
        f32::from_bits(file.state.0["return.variance"].words[0]).sqrt()
    };
    let base = "train cartpole --set env.count=256 --set seed=2";
    let fresh = folder.run_list(&format!("{base} --set steps=40k --out fresh.rollick"));
    for weight in ["1e6", "1e-6"] {
        let bad = format!("--set reward.alive.weight={weight} --set steps=1");
        folder.run_list(&format!("{base} {bad} --out a.rollick --force"));
        let mended = folder.run_list(
            "train a.rollick --set reward.alive.weight=1 --set steps=48k --out a.rollick",
        );
        let ratio = deviation("a.rollick") / deviation("fresh.rollick");
        assert!((0.5..2.0).contains(&ratio), "{weight}: {ratio}");
        assert!(number(&mended[0]["score"]) > 0.5 * number(&fresh[0]["score"]), "{mended:?}");
    }
}

#[test]
fn a_world_that_was_far_too_lively_leaves_no_trace_in_the_normaliser() {
    let folder = Folder::new();
    let world = |force: u32, mass: f32, length: f32| {
        format!("--set env.params={{force={force},cart_mass={mass},half_length={length}}}")
    };
    let (lively, usual) = (world(100, 0.1, 0.1), world(10, 1.0, 0.5));
    folder.run_list(&format!(
        "train cartpole --set env.count=256 --set steps=1 {lively} --out a.rollick"
    ));
    folder.run_list(&format!("train a.rollick --set steps=24k {usual} --out a.rollick"));
    let file = rollick_core::run_file::RunFile::read(&folder.read("a.rollick")).unwrap();
    let spin = f32::from_bits(file.weights.0["observation.variance"].words[3]);
    assert!((0.1..2.0).contains(&spin), "{spin}");
}

#[test]
fn a_policy_stays_as_it_is_once_its_rate_is_zero_and_learns_again_after_an_edit() {
    let folder = Folder::new();
    let settings = "--set env.count=256 --set learner.anneal_steps=40k --set steps=40k";
    // About one seed in six gains little so soon, so the claim is about their sum.
    let annealed =
        folder.run_list(&format!("train cartpole {settings} --set seeds=4 --out a.rollick"));
    let later = folder.rollick("train a.rollick --set steps=80k --out a.rollick --json").assert();
    assert_eq!(json(&later)["runs"][0]["weights_sha256"], annealed[0]["weights_sha256"]);
    assert_says(stderr(&later), &["The learning rate is zero after 40k steps"]);

    let right = "--set reward.right.expr=near(x,1,1) --set reward.alive.weight=0";
    let paid = |more: &str| {
        let line = format!("train a.rollick {right} --set steps={more}");
        folder.run_list(&line).iter().map(|run| number(&run["terms"]["right"])).sum::<f64>()
    };
    // After one update it is much as it was, and a rate of zero would leave it so.
    assert!(paid("120k") > 1.2 * paid("88k"));
}

#[test]
fn an_edit_that_never_trained_changes_no_result() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        b"env = { id = 'cartpole', count = 256 }\nsteps = 32768
        edit = [{ update = 4, set = { 'env.max_steps' = 10 } }]",
    );
    let trained = folder.run_list("train a.toml --out a.rollick");
    assert!(number(&trained[0]["score"]) > 50.0);
    assert_eq!(folder.run_list("eval a.rollick"), trained);
    assert_eq!(folder.run_list("train a.rollick"), trained);
    let report = |line: &str| json(&folder.rollick(line).assert().success());
    assert!(number(&report("robustness a.rollick --over gravity=9:10:2 --json")["worst"]) > 50.0);
    assert!(
        number(&report("record a.rollick --episodes 2 --out b.rollick --json")["score"]) > 50.0
    );

    let mut changed = folder.rollick("train a.rollick --set env.params.gravity=20");
    assert_refuses(&mut changed, &["would never train under that change", "raise `steps`"]);
    // The copy has the edit still, for when it trains on.
    assert_eq!(folder.run_list("train b.rollick --set steps=40k")[0]["score"], 10.0);
}

#[test]
fn step_takes_a_change_to_a_run_file() {
    let folder = Folder::new();
    let mut command = folder.rollick("step run.rollick --set reward.alive.weight=7");
    let run = command.write_stdin(json!({ "action": 0 }).to_string()).assert().success();
    assert_eq!(json(&run)["terms"]["alive"], 7.0);
}

#[test]
fn robustness_prints_a_zero_as_zero_and_promises_only_the_brackets_that_it_has() {
    let folder = Folder::new();
    let run = folder.rollick("robustness run.rollick --over gravity=1:2:2").assert().success();
    assert!(!stdout(&run).contains("Brackets"));
    assert_says(stdout(&run), &["The training range lies outside this grid."]);
    assert_eq!(rollick_core::number::between(-0.9, 2.1, 0.3, false), 0.0);
    assert_eq!(rollick_core::number::between(-1.0, 2.0, 1.0 / 3.0, false), 0.0);
}
