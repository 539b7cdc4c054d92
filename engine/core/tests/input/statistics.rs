//! Estimates against rliable's, and what a comparison makes of runs.

use rollick_core::compare::{Comparison, Entry, compare};
use rollick_core::metrics::{Episode, Evaluation, Outcome, RunResult, Stop, Totals};
use rollick_core::statistics::{self, Estimate, Scores};
use serde_json::Value;

use crate::accepted;

#[test]
fn estimates_and_intervals_match_the_reference() {
    let reference: Value =
        serde_json::from_str(include_str!("../../../../reference/statistics.json")).unwrap();
    let assert_matches = |got: Estimate, want: &Value| {
        let [value, low, high] = [&want["value"], &want["interval"][0], &want["interval"][1]]
            .map(|number| number.as_f64().unwrap());
        let is_near = |got: f64, want: f64| (got - want).abs() <= 0.05 * (high - low);
        assert!(
            (got.value - value).abs() <= 1e-6 && is_near(got.low, low) && is_near(got.high, high),
            "{got:?}, not {want}"
        );
    };
    let cases = reference["cases"].as_object().unwrap();
    assert_eq!(cases.len(), 3);
    for case in cases.values() {
        let [x, y] = ["x", "y"].map(|side| {
            let runs: Vec<Vec<f64>> = serde_json::from_value(case["scores"][side].clone()).unwrap();
            let by_task: Vec<Vec<_>> =
                (0..runs[0].len()).map(|task| runs.iter().map(|run| run[task]).collect()).collect();
            let summaries = [
                statistics::iqm,
                statistics::mean,
                statistics::median,
                statistics::optimality_gap as fn(&Scores) -> f64,
            ];
            for (name, summary) in
                ["iqm", "mean", "median", "optimality_gap"].into_iter().zip(summaries)
            {
                assert_matches(statistics::estimate(&by_task, summary), &case[side][name]);
            }
            by_task
        });
        assert_matches(statistics::improvement(&x, &y), &case["probability_of_improvement"]);
    }
}

/// A score that is NaN is of a run that failed after doing well.
pub(crate) fn results(scores: &[f32], steps: u64) -> Vec<RunResult> {
    let result = |(run, &score): (u32, &f32)| {
        let mean = Totals { score: if score.is_nan() { 1e6 } else { score }, ..Totals::default() };
        let [best, typical, worst] =
            [(); 3].map(|()| Episode { id: Default::default(), totals: mean.clone() });
        let evaluation = Some((
            Evaluation { mean, score_error: 0.0, returns: None, best, typical, worst },
            Default::default(),
        ));
        let stop = score.is_nan().then_some(Stop::Diverged);
        let outcome = Outcome {
            seed: run,
            updates: 1,
            steps,
            evaluation,
            stop,
            alerts: Vec::new(),
            weights_sha256: String::new(),
            strength: Default::default(),
        };
        RunResult { run, outcome, curve: Vec::new(), is_finished: true }
    };
    (0..).zip(scores).map(result).collect()
}

fn entry(name: &str, toml: &str, scores: &[f32]) -> Entry {
    let mut experiment = accepted(toml, &[]);
    experiment.seeds = (scores.len() / experiment.variant_count()) as u32;
    let results = results(scores, experiment.steps);
    Entry::new(name, experiment, results)
}

fn labels(comparison: &Comparison) -> Vec<&str> {
    comparison.variants.iter().map(|variant| variant.label.as_str()).collect()
}

const CARTPOLE: &str = "env = 'cartpole'\n";
const LOW: [f32; 5] = [1.0, 2.0, 3.0, 4.0, 9.0];
const HIGH: [f32; 5] = [11.0, 12.0, 13.0, 14.0, 15.0];

#[test]
fn the_verdict_claims_no_more_than_the_seeds_show() {
    let verdict = |a: &[f32], b: &[f32]| {
        compare(&[entry("a", CARTPOLE, a), entry("b", CARTPOLE, b)]).unwrap().verdict
    };
    assert!(verdict(&LOW, &HIGH).starts_with("“b” is better than “a”"));
    assert!(
        verdict(&LOW, &LOW.map(|score| score + 0.5)).contains("“b” is not clearly better than “a”")
    );
    assert!(verdict(&HIGH, &HIGH).contains("not clearly"));
    assert!(verdict(&[500.0; 5], &[500.0; 5]).contains("ties with"));
    assert!(verdict(&LOW[..4], &HIGH).contains("too few seeds"));
    assert!(
        compare(&[entry("a", CARTPOLE, &[1.0])]).unwrap().verdict.contains("1 seed cannot say")
    );
}

#[test]
fn there_is_no_verdict_until_every_run_has_finished() {
    let Entry { experiment, mut results, .. } = entry("b", CARTPOLE, &HIGH);
    results[4].is_finished = false;
    let entries = [entry("a", CARTPOLE, &LOW), Entry::new("b", *experiment, results)];
    let Comparison { verdict, warnings, .. } = compare(&entries).unwrap();
    assert!(verdict.ends_with("no verdict yet. So far “b” leads with an IQM of 13."), "{verdict}");
    assert_eq!(warnings, ["“b” has 1 run of 5 still to finish."]);
}

#[test]
fn a_failed_run_counts_as_the_lowest_score() {
    let sweep = format!("{CARTPOLE}sweep.learner.gamma = [0.5, 0.9]");
    let comparison = compare(&[entry("a", &sweep, &[2.0, 3.0, 7.0, f32::NAN])]).unwrap();
    assert_eq!(labels(&comparison), ["gamma = 0.5", "gamma = 0.9"]);
    assert_eq!(
        (&comparison.variants[1].scores[..], comparison.variants[1].failed),
        (&[7.0, 2.0][..], 1)
    );
    assert!(comparison.warnings[0].starts_with("1 run failed"));

    let tied = compare(&[entry("a", &sweep, &[[f32::NAN; 5], [3.0; 5]].concat())]).unwrap();
    assert!(tied.verdict.starts_with("“gamma = 0.9” is better"), "{}", tied.verdict);
}

#[test]
fn unlike_scores_budgets_and_conditions_are_warned_of() {
    let against =
        |other: &str| compare(&[entry("a", CARTPOLE, &LOW), entry("b", other, &HIGH)]).unwrap();
    assert!(against("env = 'cartpole'\nreward.x.expr = 'x'").warnings.is_empty());
    for (other, warning, is_comparable) in [
        ("env = 'cartpole'\nscore.expr = 'x'", "different scores", false),
        ("env = 'pendulum'\nsteps = 524288", "different scores", false),
        ("env = 'cartpole'\nsteps = '2M'", "different budgets", true),
        ("env = { id = 'cartpole', max_steps = 9 }", "different conditions", true),
    ] {
        let comparison = against(other);
        assert!(
            matches!(&comparison.warnings[..], [only] if only.contains(warning)),
            "{:?}",
            comparison.warnings
        );
        assert_eq!(
            [comparison.variants[0].beaten.is_some(), comparison.variants[1].is_best],
            [is_comparable; 2]
        );
    }
}

#[test]
fn variants_that_ran_on_the_same_environments_are_pooled() {
    let named = |name: &str, env: &str, scores: [f32; 5]| {
        entry("file", &format!("name = '{name}'\nenv = '{env}'"), &scores)
    };
    let far = |scores: [f32; 5]| scores.map(|score| 100.0 * score - 2000.0);
    let entries = [
        named("A", "cartpole", LOW),
        named("B", "pendulum", far(HIGH)),
        named("B", "cartpole", HIGH),
        named("A", "pendulum", far(LOW)),
    ];
    let comparison = compare(&entries).unwrap();
    assert!(comparison.is_pooled && comparison.warnings.is_empty());
    assert_eq!((labels(&comparison), comparison.variants[1].is_best), (vec!["A", "B"], true));
    assert!((comparison.variants[1].iqm.value - 12.0 / 14.0).abs() < 1e-6);

    let partial = compare(&entries[..3]).unwrap();
    assert!(!partial.is_pooled);
    assert_eq!(labels(&partial), ["file (1)", "file (2)", "file (3)"]);
}

#[test]
fn variants_stay_apart_however_alike_and_missing_runs_are_warned_of() {
    let close = format!("{CARTPOLE}sweep = {{ learner.gamma = [0.99999, 1, 1], together = true }}");
    let Entry { experiment, results, .. } = entry("a", &close, &[1.0; 6]);
    let comparison = compare(&[Entry::new("a", *experiment, results[..5].into())]).unwrap();
    assert_eq!(labels(&comparison), ["gamma = 0.99999 (1)", "gamma = 1 (2)", "gamma = 1 (3)"]);
    assert_eq!(comparison.warnings, ["“a” has 1 run of 6 still to finish."]);
}
