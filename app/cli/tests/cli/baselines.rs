//! Baselines, and `rollick eval` under other conditions. Those that train keep to the released run's shape.

use rollick_core::run_file::SweepFile;
use serde_json::{Value, json};

use crate::{Folder, assert_refuses, assert_says, number, stderr, stdout};

fn report(folder: &Folder, line: &str) -> Value {
    crate::json(&folder.rollick(line).arg("--json").assert().success())
}

fn column(list: &Value, field: &str) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|entry| number(&entry[field])).collect()
}

#[test]
fn a_baseline_plays_the_very_episodes_of_each_run_or_of_a_seed() {
    let folder = Folder::new();
    // Without force the actions do not matter, so all the difference would come from the episodes.
    let line = "eval run.rollick --baselines --set env.params.force=0";
    let idle = report(&folder, line);
    for run in idle["runs"].as_array().unwrap() {
        assert!(number(&run["score_error"]) > 0.1);
        let same = json!([{ "baseline": "lean", "difference": 0.0, "difference_error": 0.0 }]);
        assert_eq!(run["differences"], same);
    }
    let own = column(&idle["runs"], "score");
    assert_ne!(own[0], own[1]);
    assert!((number(&idle["baselines"][0]["score"]) - (own[0] + own[1]) / 2.0).abs() < 1e-4);

    let [first, second] = [1, 2].map(|seed| report(&folder, &format!("{line} --seed {seed}")));
    let fresh = column(&first["runs"], "score");
    assert!(fresh[0] == fresh[1] && !own.contains(&fresh[0]));
    assert_ne!(fresh, column(&second["runs"], "score"));
    let (run, baseline) = (&first["runs"][1], &first["baselines"][0]);
    assert_eq!(run["seed"], 8);
    assert!((number(&run["score_error"]) - number(&baseline["score_error"])).abs() < 1e-5);
}

#[test]
fn a_run_is_compared_with_each_baseline_and_trains_as_it_would_without() {
    let folder = Folder::with_experiment();
    let trained = report(&folder, "train e.toml --set baseline.lean=true --out a.rollick");
    assert_eq!(trained["runs"], folder.runs("train e.toml"));
    let evaluated = report(&folder, "eval a.rollick");
    assert_eq!(evaluated["baselines"], trained["baselines"]);

    let fresh = report(&folder, "eval a.rollick --seed 5");
    let (run, baseline) = (&fresh["runs"][0], &fresh["baselines"][0]);
    let gap = number(&run["score"]) - number(&baseline["score"]);
    assert!(gap < -1.0 && (number(&run["differences"][0]["difference"]) - gap).abs() < 1e-4);
    let text = folder.rollick("eval a.rollick").assert().success();
    assert_says(stdout(&text), &["±", "lean", "policy minus baseline"]);

    for (set, phrase) in
        [("learner.hidden=[4]", "learner.hidden"), ("evaluation.episodes=200", "--episodes")]
    {
        assert_refuses(&mut folder.rollick(&format!("eval a.rollick --set {set}")), &[phrase]);
    }
}

#[test]
fn baselines_are_scored_and_swept_with_no_training() {
    let folder = Folder::new();
    let experiment = "env = 'cartpole'
        baseline.gain = { action = 'theta + k * theta_dot > 0', constants.k = 1 }
        baseline.memory.action = 'if(theta + 20 * delta(theta) > 0, 7, -7)'
        baseline.undefined.action = '1 / (t - 3)'
        sweep.'baseline.gain.constants.k' = [0, 0.4]";
    folder.write("a.toml", experiment.as_bytes());
    let scored = report(&folder, "eval a.toml");
    assert_eq!(scored.get("runs"), None);
    let [slow, memory, undefined, damped, ..] = &scored["baselines"].as_array().unwrap()[..] else {
        panic!("{scored}")
    };
    assert_eq!(damped["variant"], json!({ "baseline.gain.constants.k": 0.4 }));
    // A rule that sees only the angle swings ever wider, unless it remembers the angle before.
    assert!(number(&slow["score"]) < 60.0, "{slow}");
    assert!(number(&damped["score"]) > 400.0 && number(&memory["score"]) > 400.0, "{scored}");
    assert!(undefined["score"].is_null());
    assert_says(undefined["error"].as_str().unwrap(), &["divided by zero", "t = 3"]);

    let alone =
        "eval a.toml --set sweep=false --set baseline.gain=false --set baseline.memory=false";
    assert_says(stderr(&folder.rollick(alone).assert().code(1)), &["no baseline has a score"]);
}

#[test]
fn a_baseline_is_mapped_and_cloned() {
    let folder = Folder::with_experiment();
    let grid = report(&folder, "robustness e.toml --baseline lean --over force=0:10:2");
    assert!(number(&grid["scores"][0][0]) + 5.0 < number(&grid["scores"][0][1]), "{grid}");
    let misspelt = "robustness run.rollick --baseline leen --over force";
    assert_refuses(&mut folder.rollick(misspelt), &["no baseline `leen`", "`lean`"]);

    let rule = "--set baseline.mine.action=theta+theta_dot>0";
    report(
        &folder,
        &format!("record e.toml {rule} --baseline mine --episodes 5 --out shown.rollick"),
    );
    let shown = SweepFile::read(&folder.read("shown.rollick")).unwrap().experiment.teaching;
    let shown = shown.demonstrations.unwrap();
    assert!(shown.steps().count() > 100);
    assert!(shown.steps().all(|(seen, action)| action == [f32::from(seen[2] + seen[3] > 0.0)]));
    let scores = |source| column(&folder.runs(&format!("train {source} --set steps=1")), "score");
    let (cloned, scratch) = (scores("shown.rollick"), scores("e.toml"));
    assert!(cloned[0] > scratch[0] + 20.0, "{cloned:?} against {scratch:?}");
}

#[test]
fn rules_for_one_control_and_for_several_score_what_the_manual_says() {
    let manual = include_str!("../../../../docs/reference/worlds.md");
    let (folder, table) = (Folder::new(), manual.split_once("## Baselines").unwrap().1);
    for id in ["pendulum", "lander"] {
        let baseline =
            &report(&folder, &format!("eval {id} --seed 0 --episodes 100"))["baselines"][0];
        let start = format!("| `{id}` | `{}` |", baseline["name"].as_str().unwrap());
        let row = table.lines().find(|row| row.starts_with(&start)).expect(&start);
        let stated = row.rsplit('|').nth(1).unwrap().split_whitespace().next().unwrap();
        let stated: f64 = stated.replace(',', "").parse().unwrap();
        let allowed = 4.0 * number(&baseline["score_error"]) + 0.03 * stated.abs();
        assert!((number(&baseline["score"]) - stated).abs() <= allowed, "{row}: {baseline}");
    }
}

#[test]
fn a_rule_remembers_its_first_observation() {
    let scored = report(&Folder::new(), "eval t-maze");
    assert_eq!(scored["baselines"][0]["score"], 1.0);
}
