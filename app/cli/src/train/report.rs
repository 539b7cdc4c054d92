//! The results of training, as a table or as JSON.

use rollick_core::metrics::{Figures, Outcome, Stop};
use rollick_core::number::{compact, significant};
use serde_json::{Map, Value, json};

use super::Trained;
use crate::{Result, output};

fn reached(run: &Outcome) -> bool {
    run.stop == Some(Stop::Reached)
}

/// `has_goal` adds whether each run reached it.
pub(crate) fn print(trained: &Trained, has_goal: bool, json: bool) -> Result<()> {
    if json { print_json(trained, has_goal) } else { print_table(trained, has_goal) }
}

fn print_json(trained: &Trained, has_goal: bool) -> Result<()> {
    let describe = |run: &Outcome| {
        let figures = run.figures();
        let terms = figures.iter().flat_map(|figures| &figures.terms);
        let mut described = json!({
            "seed": run.seed,
            "variant": {},
            "steps": run.steps,
            "score": figures.as_ref().map(|figures| figures.score),
            "return": figures.as_ref().map(|figures| figures.episodic_return),
            "terms": terms.map(|(name, sum)| (name.clone(), json!(sum))).collect::<Map<_, _>>(),
            "alerts": run.alerts,
            "weights_sha256": run.weights_sha256,
        });
        if has_goal {
            described["reached"] = reached(run).into();
        }
        if let Some(stop) = run.failure() {
            described["error"] = stop.to_string().into();
        }
        described
    };
    output::print_json(&json!({
        "adapter": trained.adapter.name,
        "seconds": trained.seconds,
        "steps_per_second": trained.steps_per_second,
        "runs": trained.runs.iter().map(describe).collect::<Vec<Value>>(),
    }))
}

fn print_table(trained: &Trained, has_goal: bool) -> Result<()> {
    // An edit may have changed the terms after some run stopped.
    let mut terms = Vec::new();
    for (name, _) in
        trained.runs.iter().filter_map(Outcome::figures).flat_map(|figures| figures.terms)
    {
        if !terms.contains(&name) {
            terms.push(name);
        }
    }
    let row = |run: &Outcome| {
        let figures = run.figures();
        let cell = |pick: &dyn Fn(&Figures) -> Option<f64>| {
            figures.as_ref().and_then(pick).map_or("-".into(), |number| significant(number, 4))
        };
        let term = |name: &String| {
            cell(&|figures| Some(figures.terms.iter().find(|term| term.0 == *name)?.1))
        };
        let mut row = vec![run.seed.to_string(), compact(run.steps as f64)];
        row.extend([
            cell(&|figures| Some(figures.score)),
            cell(&|figures| Some(figures.episodic_return)),
        ]);
        row.extend(terms.iter().map(term));
        row.push(run.weights_sha256[..8].into());
        row.push(remark(run, has_goal));
        row
    };
    let header =
        ["seed", "steps", "score", "return"].into_iter().chain(terms.iter().map(String::as_str));
    output::print_table(header.chain(["weights", ""]), trained.runs.iter().map(row))?;
    let speed = match trained.steps_per_second {
        0.0 => String::new(),
        speed => format!(", at {} steps a second", compact(speed)),
    };
    output::print(format!("\n{:.1} s on {}{speed}", trained.seconds, trained.adapter.name))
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
