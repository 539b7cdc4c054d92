//! The results of training, as a table or as JSON.

mod baselines;
pub(crate) mod comparison;
mod returns;
pub(crate) mod standings;

use rollick_core::compare::{Entry, compare};
use rollick_core::experiment::sweep::label;
use rollick_core::metrics::{EXPLOITABILITY, Figures, Outcome, RATING, RunResult, Stop};
use rollick_core::number::{compact, significant};
use rollick_core::scores::Estimate;
use rollick_core::standings::Strength;
use rollick_core::{Adapter, Experiment};
use serde_json::{Map, Value, json};

pub(crate) use self::baselines::Baselines;
use crate::{Problem, Result, output};

/// A sweep with more runs shows only its variants.
const MOST_ROWS: usize = 32;

pub(crate) struct Trained {
    pub(crate) adapter: Adapter,
    pub(crate) experiment: Experiment,
    pub(crate) runs: Vec<RunResult>,
    pub(crate) seconds: f64,
    pub(crate) compile_seconds: f64,
    /// The speed is summed over all runs, and leaves out compiling and evaluation.
    pub(crate) steps_per_second: f64,
}

pub(crate) fn numbered(first: u32, outcomes: Vec<Outcome>) -> Vec<RunResult> {
    (first..)
        .zip(outcomes)
        .map(|(run, outcome)| RunResult { run, outcome, curve: Vec::new(), is_finished: true })
        .collect()
}

fn reached(run: &Outcome) -> bool {
    run.stop == Some(Stop::Reached)
}

/// A command whose every run has failed has failed too, whatever it could still write.
pub(crate) fn check_any_survived(runs: &[RunResult]) -> Result<()> {
    let failures: Option<Vec<_>> = runs.iter().map(|run| run.outcome.failure()).collect();
    match failures.as_deref() {
        Some([first, ..]) => Err(Problem::Training(format!("no run could go on: {first}"))),
        _ => Ok(()),
    }
}

/// `has_goal` adds whether each run reached it.
pub(crate) fn print(
    trained: &Trained,
    baselines: &Baselines,
    has_goal: bool,
    json: bool,
) -> Result<()> {
    let Trained { adapter, experiment, runs, seconds, steps_per_second, .. } = trained;
    if json {
        let mut described = describe_runs(experiment, runs, has_goal);
        for (described, result) in described.iter_mut().zip(runs) {
            if let Some(differences) = baselines.describe_differences(result.run) {
                described["differences"] = differences;
            }
        }
        let (runs, baselines) = (described, baselines.describe(experiment));
        return output::print_json(
            &json!({ "adapter": adapter.name, "seconds": seconds, "steps_per_second": steps_per_second, "runs": runs, "baselines": baselines }),
        );
    }
    // `eval` trains nothing. Training shows the returns only where it is after their tail.
    let is_cautious = experiment.learner.worst_share() < 1.0
        || experiment.sweep.contains_key("learner.worst_share");
    let shows_returns = *steps_per_second == 0.0 || is_cautious;
    let entry = Entry::new(&experiment.title(), experiment.clone(), runs.clone());
    let has_scores = !experiment.environment().logged;
    let is_shard = runs.len() < experiment.run_count() as usize;
    let has_verdict = has_scores && !experiment.sweep.is_empty() && !is_shard;
    let comparison = has_verdict.then(|| compare(&[entry]).ok()).flatten();
    if comparison.is_none() || runs.len() <= MOST_ROWS {
        print_table(experiment, runs, has_goal)?;
        output::print("")?;
    }
    if let Some(comparison) = comparison {
        comparison::print(&comparison)?;
    }
    if is_shard {
        let (count, all) = (runs.len(), experiment.run_count());
        output::print(format_args!(
            "This has {count} of the {all} runs. `rollick merge` joins shards, for `rollick compare`."
        ))?;
    }
    if !has_scores {
        output::print(
            "With a log alone there is no score. `rollick estimate` says what a run file's policies are worth.",
        )?;
    }
    if shows_returns && runs.len() <= MOST_ROWS {
        returns::print(experiment, runs)?;
    }
    baselines.print(experiment)?;
    baselines.print_differences(runs)?;
    let speed = match *steps_per_second {
        0.0 => String::new(),
        speed => format!(", at {} steps a second", compact(speed)),
    };
    output::print(format!("{seconds:.1} s on {}{speed}", adapter.name))
}

pub(crate) fn describe_runs(
    experiment: &Experiment,
    runs: &[RunResult],
    has_goal: bool,
) -> Vec<Value> {
    let describe = |RunResult { run: number, outcome: run, .. }: &RunResult| {
        let figures = run.figures();
        let terms = figures.iter().flat_map(|figures| &figures.terms);
        let mut described = json!({
            "seed": run.seed,
            "variant": experiment.swept_in_run(*number),
            "steps": run.steps,
            "score": figures.as_ref().map(|figures| figures.score),
            "score_error": figures.as_ref().map(|figures| figures.score_error),
            "return": figures.as_ref().map(|figures| figures.episodic_return),
            "terms": terms.map(|(name, sum)| (name.clone(), json!(sum))).collect::<Map<_, _>>(),
            "alerts": run.alerts,
            "weights_sha256": run.weights_sha256,
        });
        if let Some(figures) = figures.as_ref().filter(|figures| !figures.costs.is_empty()) {
            described["costs"] = json!(figures.costs);
        }
        if let Some(returns) = returns::of(run) {
            described["returns"] = json!(returns);
        }
        let Strength { opponents, rating, exploitability } = &run.strength;
        if !opponents.is_empty() {
            described["opponents"] = json!(opponents);
        }
        for (name, figure) in [(RATING, rating), (EXPLOITABILITY, exploitability)] {
            figure.iter().for_each(|figure| described[name] = json!(figure));
        }
        if has_goal {
            described["reached"] = reached(run).into();
        }
        if let Some(stop) = run.failure() {
            described["error"] = stop.to_string().into();
        }
        described
    };
    runs.iter().map(describe).collect()
}

/// The columns that follow a game's score, each with its cell if the run has one.
fn strength_cells(
    Strength { opponents, rating, exploitability }: &Strength,
) -> [(&'static str, Option<String>); 3] {
    [
        ("against", (!opponents.is_empty()).then(|| opponents.join(", "))),
        (RATING, rating.map(|rating| (rating.round() as i32).to_string())),
        (EXPLOITABILITY, exploitability.map(|figure| significant(figure.into(), 3))),
    ]
}

fn print_table(experiment: &Experiment, runs: &[RunResult], has_goal: bool) -> Result<()> {
    // An edit may have changed the terms after some run stopped.
    let mut terms = Vec::new();
    for (name, _) in
        runs.iter().filter_map(|run| run.outcome.figures()).flat_map(|figures| figures.terms)
    {
        if !terms.contains(&name) {
            terms.push(name);
        }
    }
    let costs: Vec<_> = experiment.constraint.keys().collect();
    let cost_titles: Vec<_> = costs.iter().map(|name| format!("cost: {name}")).collect();
    let is_sweep = !experiment.sweep.is_empty();
    let cells = Vec::from_iter(runs.iter().flat_map(|run| strength_cells(&run.outcome.strength)));
    let is_filled = |title: &&str| cells.iter().any(|(own, cell)| own == title && cell.is_some());
    let titles = strength_cells(&Strength::default()).map(|(title, _)| title);
    let row = |RunResult { run: number, outcome: run, .. }: &RunResult| {
        let figures = run.figures();
        let cell = |pick: &dyn Fn(&Figures) -> Option<f64>| {
            figures.as_ref().and_then(pick).map_or("-".into(), |number| significant(number, 4))
        };
        let term = |name: &String| {
            cell(&|figures| Some(figures.terms.iter().find(|term| term.0 == *name)?.1))
        };
        let variant = [number.to_string(), label(&experiment.swept_in_run(*number))];
        let mut row = Vec::from_iter(variant.into_iter().filter(|_| is_sweep));
        row.extend([run.seed.to_string(), compact(run.steps as f64)]);
        row.push(
            run.evaluation
                .as_ref()
                .map_or("-".into(), |(last, _)| Estimate::from(last).to_string()),
        );
        let strength =
            strength_cells(&run.strength).into_iter().filter(|(title, _)| is_filled(title));
        row.extend(strength.map(|(_, cell)| cell.unwrap_or("-".into())));
        row.push(cell(&|figures| Some(figures.episodic_return)));
        row.extend(terms.iter().map(term));
        row.extend(
            costs.iter().map(|name| cell(&|figures| Some((*figures.costs.get(*name)?).into()))),
        );
        row.push(run.weights_sha256[..8].into());
        row.push(remark(run, has_goal));
        row
    };
    let header = ["run", "variant"]
        .into_iter()
        .filter(|_| is_sweep)
        .chain(["seed", "steps", "score"])
        .chain(titles.into_iter().filter(is_filled))
        .chain(["return"])
        .chain(terms.iter().chain(&cost_titles).map(String::as_str));
    output::print_table(header.chain(["weights", ""]), runs.iter().map(row))
}

fn remark(run: &Outcome, has_goal: bool) -> String {
    let ending = match run.failure() {
        Some(_) => Some("failed"),
        None if reached(run) => Some("reached"),
        None => has_goal.then_some("not reached"),
    };
    let alerts = run.alerts.iter().map(|alert| format!("alert: {}", alert.term));
    ending.map(String::from).into_iter().chain(alerts).collect::<Vec<_>>().join(", ")
}
