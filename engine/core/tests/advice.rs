//! Hints from an experiment's text, and the alert's rule on made-up evaluations.

use rollick_core::advice::{Adviser, Verdict, Watch, hints};
use rollick_core::gallery::Example;
use rollick_core::metrics::{AlertKind, Episode, EpisodeId, Evaluation, HintKind, Metrics, Totals};
use rollick_core::{Environment, Experiment, Plan};

fn plan(toml: &str) -> Plan {
    Plan::new(Experiment::parse("test.toml", toml, &[]).unwrap()).unwrap()
}

fn kinds(reward: &str) -> Vec<HintKind> {
    hints(&plan(&format!("env = 'cartpole'\n[reward]\n{reward}")))
        .iter()
        .map(|hint| hint.kind)
        .collect()
}

#[test]
fn presets_and_examples_get_no_hint() {
    let presets =
        Environment::all().iter().map(|environment| format!("env = '{}'", environment.id));
    for toml in presets.chain(Example::all().map(|example| example.toml.into())) {
        assert_eq!(hints(&plan(&toml)), [], "{toml}");
    }
}

#[test]
fn common_mistakes_are_hinted_at() {
    assert_eq!(kinds("a.expr = '1'\nb.expr = 'theta > 12'"), [HintKind::AlwaysZero]);
    assert_eq!(kinds("a.expr = '1'\nb = { expr = 'abs(x)', weight = 1000 }"), [HintKind::Dominant]);
    assert_eq!(kinds("a.expr = '-x^2'"), [HintKind::MostlyNegative]);
    assert_eq!(kinds("a = { expr = '1', weight = 0 }"), [HintKind::NoReward]);
    assert_eq!(kinds("a = { expr = '1', observe = true }"), [HintKind::NothingToObserve]);
    assert_eq!(
        hints(&plan("env = 'pendulum'\nreward.a.expr = 'terminated'"))[0].kind,
        HintKind::AlwaysZero
    );
}

#[test]
fn what_the_learner_cannot_use_is_hinted_at() {
    assert_eq!(kinds("a.expr = '1'\nb.potential = 'x'"), []);
    for idle in ["b.potential = 'x'\n[learner]\nkind = 'grpo'", "[preferences]\nteacher = 'x'"] {
        assert_eq!(kinds(&format!("a.expr = '1'\n{idle}")), [HintKind::IdleSetting], "{idle}");
    }
}

#[test]
fn what_pays_only_beyond_the_usual_range_is_not_called_always_zero() {
    assert_eq!(kinds("a.expr = '1'\nb.expr = '-(abs(x) > 2.4 or abs(theta) > 0.21)'"), []);
    let terms = "reward.a.expr = '-max(abs(raw_action) - 2, 0)'\nreward.b.expr = 'theta > 2 * pi'";
    assert_eq!(hints(&plan(&format!("env = 'pendulum'\n{terms}"))), []);
}

#[test]
fn a_rate_of_zero_is_hinted_at_unless_an_edit_begins_its_schedule_again() {
    let annealed = "env = 'cartpole'\nsteps = '100k'\nlearner.anneal_steps = '60k'";
    assert_eq!(hints(&plan(annealed))[0].kind, HintKind::IdleSetting);
    let edited =
        plan(&format!("{annealed}\nedit = [{{ update = 2, set = {{ 'learner.gamma' = 0.9 }} }}]"));
    assert_eq!(hints(&edited), []);
    assert_eq!(hints(&edited.experiment.after_edits(1).unwrap()), []);
}

#[test]
fn an_edit_after_the_last_update_is_hinted_at() {
    let late =
        plan("env = 'cartpole'\nedit = [{ update = 5000, set = { 'learner.gamma' = 0.9 } }]");
    assert_eq!(hints(&late)[0].kind, HintKind::LateEdit);
}

#[test]
fn a_large_sum_paid_once_is_not_called_dominant() {
    assert_eq!(
        kinds("a.expr = '1'\nb.expr = '-500 * terminated'\nc.expr = '500 * once(x > 1)'"),
        []
    );
}

#[test]
fn an_edit_is_hinted_at_only_once_exploration_has_collapsed() {
    let (before, after) =
        (plan("env = 'cartpole'"), plan("env = 'cartpole'\nreward.alive.expr = '1 + x'"));
    let after_entropy = |entropy| {
        let metrics =
            Metrics { term_sizes: vec![1.0], entropy: Some(entropy), ..Metrics::default() };
        let mut adviser = Adviser::default();
        adviser.observe(&before, &[&metrics]);
        adviser.edited(&before, &after);
        adviser.hints().iter().map(|hint| hint.kind).collect::<Vec<_>>()
    };
    assert_eq!(after_entropy(0.5), []);
    assert_eq!(after_entropy(0.01), [HintKind::Collapsed]);
}

fn racer(coins: f64) -> Experiment {
    Experiment::preset("racer", &[]).unwrap().with("reward.coins.weight", coins).unwrap()
}

/// Shows the watch each of `points`: laps, coins and steps off the track. The first is at `from`.
fn show(
    watch: &mut Watch,
    experiment: &Experiment,
    from: u64,
    points: &[[f32; 3]],
) -> Vec<Verdict> {
    let observe = |(steps, &[laps, coins, off_track]): (u64, &[f32; 3])| {
        let episode = |index, coins| Episode {
            id: EpisodeId { updates: 0, index },
            totals: Totals {
                score: laps,
                length: 300.0,
                terms: vec![laps, coins, -off_track],
                ..Totals::default()
            },
        };
        let episodes = [episode(0, coins - 1.0), episode(1, coins + 1.0), episode(2, coins)];
        let [worst, best, typical] = episodes.clone();
        let evaluation = Evaluation {
            mean: typical.totals.clone(),
            score_error: 0.01,
            returns: None,
            best,
            typical,
            worst,
        };
        watch.observe(experiment, steps, &evaluation, &episodes)
    };
    (from..).zip(points).map(observe).filter(|verdict| *verdict != Verdict::Unchanged).collect()
}

const LEARNING: [[f32; 3]; 3] = [[0.2, 1.0, 100.0], [2.0, 10.0, 20.0], [3.0, 15.0, 0.0]];

#[test]
fn a_falling_score_with_a_rising_return_names_the_term_and_an_episode() {
    let mut watch = Watch::default();
    assert_eq!(show(&mut watch, &racer(0.0), 0, &LEARNING), []);
    assert_eq!(
        show(&mut watch, &racer(1.0), 3, &[[1.0, 200.0, 0.0]; 2]),
        [],
        "twice may be chance"
    );
    let verdicts = show(&mut watch, &racer(1.0), 5, &[[1.0, 200.0, 0.0]; 9]);
    let [Verdict::Raised(alert)] = &verdicts[..] else { panic!("{verdicts:?}") };
    assert_eq!(
        (alert.kind, alert.term.as_str(), alert.episode.id.index),
        (AlertKind::ScoreFell, "coins", 1)
    );
    assert_eq!((alert.return_before, alert.episodic_return), (45.0, 210.0));

    assert_eq!(show(&mut watch, &racer(0.0), 14, &[[2.9, 15.0, 0.0]; 3]), [Verdict::Withdrawn]);
    assert_eq!(watch.alerts().len(), 1, "a fall stays on the record");
}

#[test]
fn raising_a_weight_or_getting_worse_at_everything_raises_no_alert() {
    let mut watch = Watch::default();
    show(&mut watch, &racer(0.0), 0, &LEARNING);
    assert_eq!(show(&mut watch, &racer(100.0), 3, &[[3.0, 15.0, 0.0]; 10]), []);
    assert_eq!(show(&mut watch, &racer(100.0), 13, &[[1.0, 5.0, 50.0]; 10]), []);
}

#[test]
fn a_score_that_never_rises_raises_an_alert_once_the_return_has_settled() {
    let mut watch = Watch::default();
    let climbing: Vec<_> = (0..12).map(|step| [0.2, 20.0 * step as f32, 0.0]).collect();
    assert_eq!(show(&mut watch, &racer(1.0), 0, &climbing), []);
    let verdicts = show(&mut watch, &racer(1.0), 12, &[[0.2, 220.0, 0.0]; 6]);
    assert!(
        matches!(&verdicts[..], [Verdict::Raised(alert)] if alert.kind == AlertKind::ScoreNeverRose)
    );

    assert_eq!(show(&mut watch, &racer(1.0), 18, &[[2.0, 220.0, 0.0]; 3]), [Verdict::Withdrawn]);
    assert_eq!(watch.alerts(), [], "it has been disproved");
}

#[test]
fn a_penalty_that_shrinks_under_a_score_at_its_ceiling_raises_no_alert() {
    let shrinking: Vec<_> = (0..30).map(|step| [3.0, 0.0, 3000.0 * 0.5f32.powi(step)]).collect();
    assert_eq!(show(&mut Watch::default(), &racer(0.0), 0, &shrinking), []);
}

/// The hints of training in a gridworld, from each update's mean length, score and size of `at_goal`.
fn hints_of_training(updates: &[(f32, f32, f32)]) -> Vec<HintKind> {
    let steps = 16_384 * updates.len();
    let plan = plan(&format!(
        "env = 'gridworld'\nsteps = {steps}\nreward = {{ time.expr = '-1', goal.expr = 'at_goal' }}"
    ));
    let mut adviser = Adviser::default();
    adviser.loaded(&plan);
    for &(length, score, size) in updates {
        let episodes = Totals { score, length, terms: vec![-length, score], ..Totals::default() };
        let metrics = Metrics {
            episodes: Some(episodes),
            term_sizes: vec![1.0, size],
            negative_share: 0.95,
            ..Metrics::default()
        };
        adviser.observe(&plan, &[&metrics]);
    }
    adviser.hints().iter().map(|hint| hint.kind).collect()
}

#[test]
fn ending_early_is_hinted_at_only_where_it_does_the_score_no_good() {
    let shortening =
        |from: f32, to: f32| [&[(80.0, from, 0.1); 8][..], &[(5.0, to, 0.1); 4]].concat();
    assert_eq!(hints_of_training(&shortening(0.2, 1.0)), [], "it has found the goal");
    assert_eq!(hints_of_training(&shortening(1.0, 1.0)), [], "it has found a shorter way");
    assert_eq!(hints_of_training(&shortening(0.2, 0.0)), [HintKind::MostlyNegative]);
}

#[test]
fn a_bonus_is_called_always_zero_only_once_training_has_never_met_it() {
    let mut updates = vec![(100.0, 0.0, 0.0); 20];
    assert_eq!(hints_of_training(&updates), [HintKind::AlwaysZero]);
    updates[19] = (100.0, 0.5, 0.05);
    assert_eq!(hints_of_training(&updates), []);
}

#[test]
fn a_hint_is_withdrawn_once_it_no_longer_holds() {
    let (zero, typed) = (
        plan("env = 'cartpole'\nsteps = 1\nreward = { alive.expr = '1', far.expr = '0' }"),
        plan("env = 'cartpole'\nsteps = 1\nreward = { alive.expr = '1', far.expr = 'x > 2' }"),
    );
    let mut adviser = Adviser::default();
    let kinds = |adviser: &Adviser| Vec::from_iter(adviser.hints().iter().map(|hint| hint.kind));
    let update = |size| Metrics { term_sizes: vec![1.0, size], ..Metrics::default() };
    adviser.loaded(&zero);
    assert_eq!(kinds(&adviser), [HintKind::AlwaysZero]);
    adviser.edited(&zero, &typed);
    assert_eq!(kinds(&adviser), []);
    adviser.observe(&typed, &[&update(0.0)]);
    assert_eq!(kinds(&adviser), [HintKind::AlwaysZero]);
    adviser.observe(&typed, &[&update(0.5)]);
    assert_eq!(kinds(&adviser), []);
}
