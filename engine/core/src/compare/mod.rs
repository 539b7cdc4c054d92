//! Which of several variants is better, and whether the runs are enough to tell.

mod field;
mod wording;

use serde::{Deserialize, Serialize};

pub use self::field::{Entrant, Entry};
use self::field::{Field, Pool};
use crate::statistics::{self, Estimate};
use crate::{Error, Result};

/// With fewer runs of either side, a bootstrap interval is too narrow to rest a verdict on.
pub const FEWEST_RUNS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// In the order given.
    pub variants: Vec<Summary>,
    /// The place of the one with the highest IQM.
    pub best: usize,
    /// Scores of several environments are pooled, each scaled from 0 to 1.
    pub is_pooled: bool,
    pub verdict: String,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub label: String,
    /// The places of what it was made of, among all entrants.
    pub entrants: Vec<usize>,
    /// With those that failed.
    pub scores: Vec<f64>,
    pub failed: usize,
    pub iqm: Estimate,
    pub mean: Estimate,
    pub median: Estimate,
    /// Pooled scores only.
    pub optimality_gap: Option<Estimate>,
    /// That a run of the best beats a run of this. There is none if their scores mean different things.
    pub beaten: Option<Estimate>,
}

/// Entrants are taken in order of entry, and then of variant.
pub fn compare(entries: &[Entry]) -> Result<Comparison> {
    let field = Field::new(entries)?;
    let pools = field.pools();
    let mut variants: Vec<_> = pools.iter().map(|pool| summarize(pool, field.is_pooled)).collect();
    let ranked = |a: &usize, b: &usize| {
        let [a, b] = [a, b].map(|at| &variants[*at]);
        b.iqm.value.total_cmp(&a.iqm.value).then(b.mean.value.total_cmp(&a.mean.value))
    };
    let mut order: Vec<_> = (0..variants.len()).collect();
    order.sort_by(ranked);
    let best = *order
        .first()
        .ok_or_else(|| Error::new("no run has a score yet, so there is nothing to compare"))?;
    for &other in order[1..].iter().filter(|other| field.are_alike(&pools[best], &pools[**other])) {
        variants[other].beaten =
            Some(statistics::improvement(&pools[best].scores, &pools[other].scores));
    }
    let fewest = |at: usize| pools[at].scores.iter().map(Vec::len).min().unwrap_or(0);
    let runner_up = order.get(1).copied();
    let runs = fewest(best).min(fewest(runner_up.unwrap_or(best)));
    let verdict =
        wording::verdict(&variants[best], runner_up.map(|at| &variants[at]), variants.len(), runs);
    let warnings = wording::warnings(&field, &variants);
    Ok(Comparison { variants, best, is_pooled: field.is_pooled, verdict, warnings })
}

fn summarize(pool: &Pool, is_pooled: bool) -> Summary {
    let estimate = |summary| statistics::estimate(&pool.scores, summary);
    Summary {
        label: pool.label.clone(),
        entrants: pool.entrants.clone(),
        scores: pool.scores.concat(),
        failed: pool.failed,
        iqm: estimate(statistics::iqm),
        mean: estimate(statistics::mean),
        // Over one task, the median of the tasks' means would be the mean again.
        median: estimate(if is_pooled { statistics::median } else { statistics::median_run }),
        optimality_gap: is_pooled.then(|| estimate(statistics::optimality_gap)),
        beaten: None,
    }
}
