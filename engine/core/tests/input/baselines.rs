//! `[baseline.NAME]`.

use rollick_core::environment::Source;
use rollick_core::experiment::Effect;
use rollick_core::scores::Estimate;
use rollick_core::{Environment, Experiment, Plan};

use crate::{accepted, assert_says, cartpole, refused, underlined};

#[test]
fn a_baseline_survives_saving_and_no_change_of_one_touches_training() {
    let rules = "baseline.a = { action = 'theta > k', constants.k = 1 }\nbaseline.b.action = 1";
    let (plain, with) = (accepted(&cartpole(""), &[]), accepted(&cartpole(rules), &[]));
    assert!(!plain.to_toml().contains("[baseline"));
    assert_eq!(accepted(&with.to_toml(), &[]), with);
    let others = [
        plain,
        accepted(&cartpole(rules), &["baseline.a=false"]),
        accepted(&cartpole(rules), &["baseline.a.constants.k=2"]),
        accepted(&cartpole("baseline.b.action = 1\nbaseline.a.action = 'x > 0'"), &[]),
    ];
    for other in others {
        let mut plan = Plan::new(with.clone()).unwrap();
        assert_eq!(plan.change_to(&Plan::new(other.clone()).unwrap()).0, Effect::Nothing);
        plan.take_labels(&other).unwrap();
        assert_eq!(plan.experiment.to_toml(), other.to_toml());
    }
}

#[test]
fn every_environment_has_a_baseline_that_an_experiment_gets_only_by_name() {
    for environment in Environment::all() {
        let preset = Experiment::preset(&environment.id, &[]).unwrap();
        assert!(preset.baseline.is_empty());
        assert!(!preset.with_own_baselines().unwrap().baseline.is_empty(), "{}", environment.id);
    }
    let own = accepted(&cartpole("baseline.lean = true"), &[]).rule("lean").unwrap();
    let tuned =
        accepted(&cartpole("baseline.lean.constants.damping = 7"), &[]).rule("lean").unwrap();
    assert_eq!(tuned.action, own.action);
    assert_eq!(
        (tuned.constants["damping"], tuned.constants["centring"]),
        (7.0, own.constants["centring"])
    );
}

#[test]
fn a_rule_reads_all_that_the_policy_sees() {
    let told = "env.observe = ['gravity']\nreward.far = { expr = 'count(x > 1)', observe = true }";
    let rule = "baseline.a.action = 'if(params_gravity + far_count > t, push_left, push_right)'";
    accepted(&cartpole(&format!("{told}\n{rule}")), &[]);
    assert_says(&refused(&cartpole(rule), &[]), &["unknown name `params_gravity`"]);
}

#[test]
fn a_wrong_baseline_is_refused_at_its_place() {
    for (env, text, place, phrase) in [
        ("cartpole", "baseline.a.action = 'thetta > 0'", "thetta", "did you mean `theta`?"),
        (
            "cartpole",
            "baseline.a.action = 'tip_x > 0'",
            "tip_x",
            "only what the policy sees: x, x_dot",
        ),
        (
            "cartpole",
            "baseline.a.action = ['0', '1']",
            "['0', '1']",
            "one expression, for the number",
        ),
        ("racer", "baseline.a.action = '0'", "'0'", "each of: steer, throttle"),
        ("racer", "baseline.a.action = ['0', '1 + sped']", "sped", "did you mean `speed`?"),
        ("cartpole", "baseline.leen = true", "leen", "did you mean `lean`?"),
        ("cartpole", "baseline.action = '0'", "action", "in a named baseline"),
        ("cartpole", "baseline.a.expr = '0'", "expr", "unknown setting"),
        ("cartpole", "baseline.lean.constants.x = 1", "x", "already means something"),
        ("cartpole", "baseline.lean.constants.'a b' = 1", "'a b'", "must be a letter"),
        ("cartpole", "baseline.lean.constants.k = 'much'", "'much'", "must be a number"),
    ] {
        let error = refused(&format!("env = '{env}'\n{text}"), &[]);
        assert_says(&error, &[phrase]);
        assert_eq!(underlined(&error), place, "{error}");
    }
    let many = String::from_iter((0..9).map(|name| format!("baseline.b{name}.action = 0\n")));
    assert_says(&refused(&cartpole(&many), &[]), &["at most 8 baselines"]);
    let edit = "edit = [{ update = 1, set = { 'baseline.lean' = true } }]";
    assert_says(&refused(&cartpole(edit), &[]), &["cannot change mid-run"]);
}

#[test]
fn a_baseline_that_reads_a_hidden_observation_is_refused_with_the_way_out() {
    let (hidden, cause) = ("env.hide = ['theta_dot']", "`env.hide` hides `theta_dot`");
    let asked = accepted(&cartpole(hidden), &[]).with_own_baselines().unwrap_err();
    assert_says(&asked, &[cause, "baseline `lean`", "stop hiding `theta_dot`"]);
    let written =
        refused(&cartpole(&format!("{hidden}\nbaseline.a.action = 'theta_dot > 0'")), &[]);
    assert_says(&written, &[cause]);
    assert_eq!(underlined(&written), "theta_dot");
    let mended = accepted(&cartpole(hidden), &["baseline.lean.action=theta + delta(theta) > 0"]);
    assert_eq!(mended.with_own_baselines().unwrap(), mended);
}

#[test]
fn a_fault_in_an_environments_own_baseline_is_shown_in_its_file() {
    let own = &Environment::find("cartpole").unwrap().source;
    let source =
        Source::new(&own.toml.replace("damping * theta_dot", "damping * spin"), &own.wgsl).unwrap();
    let error = Experiment::check_presets(&source).unwrap_err();
    assert_says(&error, &["env.toml", "baseline `lean`"]);
    assert_eq!(underlined(&error), "spin");
}

#[test]
fn the_standard_error_is_the_sample_deviation_over_the_root_of_the_count() {
    let estimate = Estimate::of([1.0, 2.0, 3.0, 6.0].into_iter());
    assert_eq!(estimate, Estimate { mean: 3.0, error: (14.0_f64 / 3.0 / 4.0).sqrt() });
    assert_eq!(estimate.to_string(), "3 ± 1.1");
}
