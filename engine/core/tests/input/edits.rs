//! Changes made mid-run.

use rollick_core::experiment::{Edit, Effect};
use rollick_core::{Experiment, Plan};

use crate::{accepted, assert_says, cartpole, refused, term_names, underlined};

const TERMS: &str = "reward.a.expr = '1'\nreward.ab.expr = 'x'\nreward.c.potential = 'theta'\n";

fn with_edits(edits: &[(u32, &str)]) -> String {
    let edit =
        |(update, set): &(u32, &str)| format!("[[edit]]\nupdate = {update}\nset = {{ {set} }}\n");
    cartpole(TERMS) + &edits.iter().map(edit).collect::<String>()
}

fn folded(edits: &[(u32, &str)]) -> Experiment {
    accepted(&with_edits(edits), &[]).folded().unwrap()
}

fn plan(sets: &[&str]) -> Plan {
    Plan::new(accepted(&cartpole(TERMS), sets)).unwrap()
}

#[test]
fn edits_apply_by_update_and_then_in_the_files_order() {
    let edits =
        [(9, "'learner.gamma' = 0.1"), (9, "'learner.gamma' = 0.2"), (3, "'learner.gamma' = 0.3")];
    let experiment = accepted(&with_edits(&edits), &[]);
    assert_eq!(experiment.edit.iter().map(|edit| edit.update).collect::<Vec<_>>(), [3, 9, 9]);
    assert_eq!(experiment.learner, plan(&[]).experiment.learner);
    assert_eq!(folded(&edits).learner.gamma, 0.2);
}

#[test]
fn keys_may_be_quoted_dotted_or_nested() {
    for set in ["'reward.a.weight' = 2", "reward.a.weight = 2", "'reward.a' = { weight = 2 }"] {
        assert_eq!(folded(&[(1, set)]).weights(), [2.0, 1.0, 1.0], "{set}");
    }
}

#[test]
fn an_edit_adds_and_removes_terms() {
    let names = |set| term_names(&folded(&[(1, set)])).join(" ");
    assert_eq!(names("'reward.d.expr' = 'x'"), "a ab c d");
    assert_eq!(names("'reward.a' = false"), "ab c");
    assert_eq!(names("'reward.d.expr' = 'x', reward = false"), "d");
    assert_eq!(names("'reward.a.potential' = 'x', 'reward.a' = false"), "ab c a");
}

#[test]
fn an_edit_is_checked_against_the_edits_before_it() {
    let (add, weigh) = ("'reward.d.expr' = 'x'", "'reward.d.weight' = 3");
    assert_eq!(folded(&[(2, weigh), (1, add)]).reward["d"].weight, 3.0);
    let error = refused(&with_edits(&[(2, add), (1, weigh)]), &[]);
    assert_says(&error, &["test.toml:10:", "`d` needs an `expr`"]);
}

#[test]
fn settings_that_shape_or_label_a_run_cannot_be_edited() {
    let sets = [
        ("seed", "1"),
        ("steps", "5"),
        ("name", "'a'"),
        ("env", "'pendulum'"),
        ("env.id", "'pendulum'"),
        ("env.count", "512"),
        ("learner.hidden", "[8]"),
        ("edit", "[]"),
    ];
    for (key, value) in sets {
        let error = refused(&with_edits(&[(1, &format!("'{key}' = {value}"))]), &[]);
        assert_says(&error, &[&format!("`{key}` cannot change mid-run"), "test.toml:7:"]);
    }
}

#[test]
fn a_fault_in_an_edit_is_shown_at_its_own_key() {
    let cases = [
        ("'learner.clip' = 0.1, 'learner.gama' = 1", "'learner.gama'", "`gamma`?"),
        ("learner.clip = 0.1, learner.gamma = 7", "7", "from 0 to 1"),
        ("reward.a.expr = 'cos(thetta)'", "thetta", "`theta`?"),
        ("'reward.ab.weight' = 2, 'reward.a.potential' = 'x'", "'reward.a.potential'", "both"),
        ("'reward.abb' = false", "'reward.abb'", "`ab`?"),
        (
            "'learner.clip' = 0.1, 'reward.d' = { expr = 'prev(x)', observe = true }",
            "set",
            "observations",
        ),
    ];
    for (set, culprit, phrase) in cases {
        let error = refused(&with_edits(&[(1, set)]), &[]);
        assert_eq!(underlined(&error), culprit, "{error}");
        assert_says(&error, &[phrase]);
    }
}

#[test]
fn a_malformed_edit_is_shown_the_right_shape() {
    for lines in ["[edit]\nupdate = 1", "[[edit]]\nupdate = 1", "[[edit]]\nupdate = -1\nset = {}"] {
        assert_says(&refused(&cartpole(lines), &[]), &["test.toml:2:", "`update = 20`"]);
    }
}

#[test]
fn a_change_has_the_largest_effect_among_its_settings() {
    let effect = |sets| plan(&[]).change_to(&plan(sets)).0;
    assert_eq!(effect(&[]), Effect::Nothing);
    assert_eq!(effect(&["name=a", "steps=5"]), Effect::Nothing);
    assert_eq!(effect(&["name=a", "reward.a.weight=2", "env.params.force=1"]), Effect::Live);
    assert_eq!(effect(&["reward.a.weight=2", "score.expr=x"]), Effect::Compile);
    assert_eq!(effect(&["score.expr=x", "seed=1"]), Effect::Restart);
    assert_eq!(effect(&["reward.a={expr='prev(x)', observe=true}"]), Effect::Restart);
}

#[test]
fn a_recorded_change_leads_to_the_same_plan_even_through_a_file() {
    let variants: [&[&str]; 9] = [
        &[],
        &["learner.gamma=0.5", "env.max_steps=7"],
        &["env.params.gravity=[1, 2]", "reward.c.enabled=false"],
        &["reward.ab.expr=-x", "end.terminate=x > 1"],
        &["reward.my term.expr=x", "reward.b.expr=t"],
        &["reward.ab=false"],
        &["reward.a=false", "reward.a.expr=1"],
        &["reward.c=false", "reward.c.expr=theta"],
        &["reward=false"],
    ];
    let plans = variants.map(plan);
    for (from, to) in plans.iter().flat_map(|from| plans.iter().map(move |to| (from, to))) {
        let edit = Edit { update: 1, set: from.change_to(to).1 };
        let after = from.after(&edit).unwrap();
        assert_eq!((&after.experiment, &after.program), (&to.experiment, &to.program));

        let saved = Experiment { edit: vec![edit], ..from.experiment.clone() }.to_toml();
        assert_eq!(accepted(&saved, &[]).folded().unwrap().to_toml(), to.experiment.to_toml());
    }
}

#[test]
fn a_change_can_be_made_again_without_the_one_before_it() {
    let first = accepted("env = 'cartpole'", &[]);
    let large = first.with("env.count", 65536).unwrap();
    for (key, value) in [("learner.gamma", "0.5"), ("reward.near.expr", "-abs(x)")] {
        let later = large.with(key, value).unwrap();
        assert_eq!(first.with_changes(&large, &later), first.with(key, value));
    }
}
