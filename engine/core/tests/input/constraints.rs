//! `[constraint.NAME]`.

use rollick_core::{Plan, limits};

use crate::{accepted, assert_says, cartpole, refused, term_names, underlined};

const DRIFT: &str = "constraint.drift = { expr = 'abs(x)', limit = 5 }";

#[test]
fn a_constraint_reads_back_the_same_and_can_be_removed() {
    let experiment = accepted(&cartpole(DRIFT), &["constraint.drift.limit=2"]);
    assert_eq!(experiment.constraint["drift"].limit, 2.0);
    assert_eq!(accepted(&experiment.to_toml(), &[]), experiment);
    for set in ["constraint=false", "constraint.drift=false"] {
        assert_eq!(accepted(&cartpole(DRIFT), &[set]), accepted(&cartpole(""), &[]), "{set}");
    }
}

#[test]
fn a_wrong_constraint_is_refused_at_its_fault() {
    let too_many: String = (0..=limits::CONSTRAINTS)
        .map(|index| format!("[constraint.cost{index}]\nexpr = 'x'\nlimit = 1\n"))
        .collect();
    let cases = [
        ("[constraint.drift]\nexpr = 'x'", "drift", "needs an `expr` and a `limit`"),
        ("[constraint.drift]\nlimit = 1", "drift", "needs an `expr` and a `limit`"),
        ("[constraint]\nlimit = 1", "limit", "must be in a named constraint"),
        ("[constraint.drift]\nexpr = 'x'\nlimt = 1", "limt", "did you mean `limit`?"),
        ("[constraint.drift]\nexpr = 'thetta'\nlimit = 1", "thetta", "did you mean `theta`?"),
        ("[constraint.drift]\nexpr = 'x'\nlimit = 1\nintegral = -1", "-1", "from 0 to 100"),
        (&too_many, "cost3", "at most 3 constraints"),
    ];
    for (text, culprit, phrase) in cases {
        let error = refused(&cartpole(text), &[]);
        assert_says(&error, &[phrase]);
        assert_eq!(underlined(&error), culprit, "{text}");
    }
}

#[test]
fn only_ppo_keeps_a_constraint() {
    for kind in ["grpo", "pqn", "es"] {
        let error = refused(&cartpole(DRIFT), &[&format!("learner.kind={kind}")]);
        assert_says(&error, &[&format!("`{kind}` cannot keep a constraint"), "use `ppo`"]);
    }
}

#[test]
fn terms_and_constraints_share_one_limit() {
    let with_terms = |count: usize| {
        let terms: String =
            (0..count).map(|index| format!("\nreward.term{index}.expr = 'x'")).collect();
        cartpole(&format!("{DRIFT}{terms}"))
    };
    accepted(&with_terms(limits::TERMS - 1), &[]);
    assert_says(&refused(&with_terms(limits::TERMS), &[]), &["terms, constraints"]);
}

#[test]
fn constraining_a_term_makes_a_cost_of_what_it_took_away() {
    for (term, cost) in [
        ("expr = '-x'", "x"),
        ("expr = 'abs(x)', weight = -2", "abs(x)"),
        ("expr = '-x + 1'", "-(-x + 1)"),
        ("expr = '-abs(x)', weight = 0.1", "abs(x)"),
        ("expr = '-prev(x)^2'", "prev(x)^2"),
        ("expr = ' −0.5 * x² / 3'", "0.5 * x² / 3"),
        ("expr = '-(x + 1)'", "x + 1"),
        ("expr = '-(x + 1) * (x - 1)'", "(x + 1) * (x - 1)"),
        ("expr = '(-x) * x'", "-((-x) * x)"),
        ("expr = '-x > 1'", "-(-x > 1)"),
    ] {
        let before = accepted(
            &cartpole(&format!("reward.alive.expr = '1'\nreward.drift = {{ {term} }}")),
            &[],
        );
        let after = before.constraining("drift", 7.0).unwrap();
        assert_eq!(term_names(&after), ["alive"]);
        assert_eq!(
            (&*after.constraint["drift"].expr, after.constraint["drift"].limit),
            (cost, 7.0)
        );
        Plan::new(after).unwrap();
    }
}

#[test]
fn constraining_never_replaces_a_constraint() {
    let text = cartpole("reward.drift.expr = '-x'\nconstraint.drift = { expr = '1', limit = 2 }");
    let error = accepted(&text, &[]).constraining("drift", 1.0).unwrap_err();
    assert_says(&error, &["already a constraint named `drift`"]);
}

#[test]
fn constraining_needs_an_expression_and_ppo() {
    let text = cartpole("reward.drift.expr = '-x'\nreward.upright.potential = 'cos(theta)'");
    let error = accepted(&text, &[]).constraining("upright", 1.0).unwrap_err();
    assert_says(&error, &["only an `expr`"]);
    assert!(accepted(&text, &[]).constraining("missing", 1.0).is_err());
    let error = accepted(&text, &["learner.kind=grpo"]).constraining("drift", 1.0).unwrap_err();
    assert_says(&error, &["cannot keep a constraint"]);
}
