//! `--set KEY=VALUE`.

use rollick_core::experiment::Learner;
use rollick_core::{Experiment, Value};

use crate::{EXAMPLE, accepted, assert_says, cartpole, refused, term_names, underlined};

#[test]
fn a_value_is_toml_or_else_a_bare_string() {
    let cases: [(&str, &str, Value); 13] = [
        ("learner.gamma=0.5", "learner.gamma", 0.5.into()),
        ("learner.gamma = .5", "learner.gamma", 0.5.into()),
        ("learner={gamma=0.5}", "learner.gamma", 0.5.into()),
        ("steps=2M", "steps", 2_000_000.into()),
        ("learner.activation=relu", "learner.activation", "relu".into()),
        ("learner.activation=\"relu\"", "learner.activation", "relu".into()),
        ("learner.hidden=[8, 4]", "learner.hidden", vec![8, 4].into()),
        ("reward.alive.enabled=False", "reward.alive.enabled", false.into()),
        ("env.params.gravity=[1,2]", "env.params.gravity", vec![1.0, 2.0].into()),
        ("score.expr=abs(x) <= 0.5", "score.expr", "abs(x) <= 0.5".into()),
        ("reward.\"my term\".expr=-1", "reward.my term.expr", "-1".into()),
        ("name=2024-01-31", "name", "2024-01-31".into()),
        ("end.truncate=", "end.truncate", "".into()),
    ];
    for (set, key, value) in cases {
        assert_eq!(accepted(EXAMPLE, &[set]).get(key), Some(value), "{set}");
    }
}

#[test]
fn the_last_value_for_a_key_wins() {
    assert_eq!(accepted(EXAMPLE, &["seeds=2", "seeds=3"]).seeds, 3);
}

#[test]
fn default_terms_can_be_reweighted_added_to_and_removed() {
    let with = |sets| accepted(&cartpole(""), sets);
    assert_eq!(with(&["reward.alive.weight=2"]).weights(), [2.0]);
    assert_eq!(term_names(&with(&["reward.a.expr=x"])), ["alive", "a"]);
    assert_eq!(term_names(&with(&["reward.a.expr=x", "reward.alive=false"])), ["a"]);
    assert_eq!(term_names(&with(&["reward=false", "reward.a.expr=x"])), ["a"]);
}

#[test]
fn another_environment_brings_its_own_defaults_before_other_changes() {
    let wanted = Experiment::preset("pendulum", &[]).unwrap().with("env.count", 512).unwrap();
    for set in ["env=pendulum", "env.id=Pendulum-v1", "env={id='pendulum'}"] {
        assert_eq!(accepted(&cartpole(""), &["env.count=512", set]), wanted, "{set}");
    }
    assert_says(&refused(&cartpole(""), &["env.id=3"]), &["unknown environment `3`"]);
}

#[test]
fn setting_resolved_leaves_the_preset_out() {
    assert_eq!(accepted(&cartpole(""), &["resolved=true"]).learner, Learner::default());
}

#[test]
fn a_fault_in_an_override_is_shown_in_that_override() {
    let cases = [
        ("learner.gama=0.9", "learner.gama", "did you mean `gamma`?"),
        ("gamma=0.9", "gamma", "`learner.gamma`"),
        ("learner.gamma=2", "2", "from 0 to 1"),
        ("env=cartpol", "cartpol", "did you mean `cartpole`?"),
        ("score.expr=cos(thetta)", "thetta", "did you mean `theta`?"),
        ("reward.aliv.weight=2", "reward.aliv.weight", "did you mean `alive`?"),
        ("reward.aliv=false", "reward.aliv", "no reward term `aliv` to remove"),
    ];
    for (set, culprit, phrase) in cases {
        let error = refused(EXAMPLE, &["seed=1", set, "seeds=2"]);
        assert_eq!(underlined(&error), culprit);
        assert_says(&error, &["--set", phrase]);
    }
    assert_says(&refused(EXAMPLE, &["seeds"]), &["has no value", "KEY=VALUE"]);
}

#[test]
fn a_fault_in_the_file_is_not_blamed_on_an_override_beside_it() {
    for set in ["env=pendulum", "env.max_steps=5", "env={max_steps=5}"] {
        assert_says(&refused(&cartpole("env.count = 0"), &[set]), &["test.toml:2:13"]);
    }
}
