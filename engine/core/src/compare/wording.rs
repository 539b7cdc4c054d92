//! A comparison in plain words.

use indexmap::IndexMap;

use super::field::{Entrant, Entry, Field};
use super::{FEWEST_RUNS, Summary};
use crate::metrics::Spread;
use crate::number::{compact, counted, significant};
use crate::statistics::Estimate;

pub(super) const APART: &str =
    "Scores that measure different things are not ranked against each other.";

/// Budgets are rounded up to whole updates, so they count as equal within this factor.
const SAME_BUDGET: f64 = 1.1;
/// Among more, the best is likely to have been lucky.
const FEW_VARIANTS: usize = 4;

impl Estimate {
    /// Such as "2.5 (1.9 to 3)".
    pub fn describe(self) -> String {
        let [value, low, high] =
            [self.value, self.low, self.high].map(|number| significant(number, 4));
        format!("{value} ({low} to {high})")
    }

    pub fn describe_chance(self) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|chance| 100.0 * chance);
        format!("{value:.0}% ({low:.0}% to {high:.0}%)")
    }
}

/// In place of a verdict, while scores may still change.
pub(super) fn so_far(best: &Summary, variants: usize) -> String {
    let (first, iqm) = (&best.label, significant(best.iqm.value, 4));
    let leads = if variants > 1 { "leads with" } else { "has" };
    format!(
        "Training has not finished, so there is no verdict yet. So far “{first}” {leads} an IQM of {iqm}."
    )
}

/// `runs` is the fewest that either has on any task.
pub(super) fn verdict(
    best: &Summary,
    runner_up: Option<(&str, Estimate)>,
    variants: usize,
    runs: usize,
) -> String {
    let (first, seeds) = (&best.label, counted(runs, "seed"));
    let Some((second, chance)) = runner_up else {
        return match runs < FEWEST_RUNS {
            true => format!(
                "“{first}” has an IQM of {}, but {seeds} cannot say how sure that is: use {FEWEST_RUNS} or more.",
                significant(best.iqm.value, 4)
            ),
            false => format!("“{first}” has an IQM of {} over {seeds}.", best.iqm.describe()),
        };
    };
    let second = format!("{}“{second}”", if variants > 2 { "the next best, " } else { "" });
    let odds = format!(
        "one of its runs beats one of the other's {} of the time",
        chance.describe_chance()
    );
    if runs < FEWEST_RUNS {
        format!(
            "There are too few seeds to tell “{first}” from {second}: each needs {FEWEST_RUNS} or more, not {runs}."
        )
    } else if [chance.low, chance.high] == [0.5; 2] {
        format!("“{first}” ties with {second}: their runs all score the same.")
    } else if chance.low > 0.5 {
        format!("“{first}” is better than {second}: {odds}.")
    } else {
        format!("With {seeds}, “{first}” is not clearly better than {second}: {odds}.")
    }
}

pub(super) fn warnings(entries: &[Entry], field: &Field, variants: &[Summary]) -> Vec<String> {
    let mut tasks = IndexMap::<_, Vec<&Entrant>>::new();
    for entrant in &field.entrants {
        tasks.entry(entrant.task()).or_default().push(entrant);
    }
    let mut warnings = Vec::new();
    if tasks.len() > 1 && !field.is_pooled {
        let named = tasks.values().take(4).map(|of_task| {
            let settings = &of_task[0].settings;
            format!("`{}` in {}", settings.score.expr.trim(), settings.environment().name)
        });
        let named = Vec::from_iter(named).join(", ");
        warnings.push(format!("These runs have different scores: {named}."));
    }
    let conditions = |entrant: &Entrant| {
        let (env, end) = (entrant.settings.env.clone(), entrant.settings.end.clone());
        let rows = entrant.settings.used_table_data();
        (crate::experiment::Env { count: 0, observe: Vec::new(), ..env }, end, rows)
    };
    let differ = |pair: &[&Entrant]| conditions(pair[0]) != conditions(pair[1]);
    if tasks.values().any(|of_task| of_task.windows(2).any(differ)) {
        warnings.push("These runs were scored under different conditions, such as parameters, endings or time limits.".into());
    }
    let budgets = |entrants: &[&Entrant]| {
        let scored = Vec::from_iter(entrants.iter().filter(|entrant| entrant.has_score()));
        let Spread { low, high, .. } = Spread::of(&scored, |entrant| entrant.steps as f64);
        (high > SAME_BUDGET * low).then(|| [low, high].map(compact))
    };
    let uneven = match field.is_pooled {
        true => tasks.values().find_map(|of_task| budgets(of_task)),
        false => budgets(&Vec::from_iter(&field.entrants)),
    };
    if let Some([least, most]) = uneven {
        warnings.push(format!(
            "These runs had different budgets: they played from {least} to {most} steps."
        ));
    }
    if let failed @ 1.. = variants.iter().map(|variant| variant.failed).sum() {
        let failed = counted(failed, "run");
        warnings.push(format!("{failed} failed, and each counts as the lowest score here."));
    }
    for entry in entries.iter().filter(|entry| entry.unfinished > 0) {
        let (name, all) = (&entry.name, entry.experiment.run_count());
        let left = counted(entry.unfinished, "run");
        warnings.push(format!("“{name}” has {left} of {all} still to finish."));
    }
    let has_alerts = |at: &usize| field.entrants[*at].alerts > 0;
    let mut alerted = variants.iter().filter(|variant| variant.entrants.iter().any(has_alerts));
    if let Some(first) = alerted.next() {
        let others = match alerted.count() {
            0 => String::new(),
            count => format!(" and {}", counted(count, "other variant")),
        };
        warnings.push(format!(
            "Runs of “{}”{others} raised an alert: the return rose while the score did not.",
            first.label
        ));
    }
    if variants.len() > FEW_VARIANTS {
        warnings.push(format!(
            "The best of {} variants has probably been lucky too. Train it again on other seeds.",
            variants.len()
        ));
    }
    warnings
}
