//! Which of several variants is better, and whether the runs are enough to tell.

mod field;
mod wording;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use self::field::{Entrant, Entry};
use self::field::{Field, Pool};
use crate::order::Order;
use crate::statistics::{self, Estimate};
use crate::{Error, Result};

/// With fewer runs of either side, a bootstrap interval is too narrow to rest a verdict on.
pub const FEWEST_RUNS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// In the order given.
    pub variants: Vec<Summary>,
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
    /// It has the highest IQM, of two or more whose scores mean the same.
    pub is_best: bool,
    pub iqm: Estimate,
    pub mean: Estimate,
    pub median: Estimate,
    /// Pooled scores only.
    pub optimality_gap: Option<Estimate>,
    /// That a run of the best of those beats a run of this.
    pub beaten: Option<Estimate>,
}

impl Summary {
    /// One run's interval has no width, and would look like certainty.
    pub fn has_intervals(&self) -> bool {
        self.scores.len() > 1
    }

    /// With fewer, `beaten` is not worth showing.
    pub fn has_enough_runs(&self) -> bool {
        self.scores.len() >= FEWEST_RUNS
    }
}

/// Entrants are taken in order of entry, and then of variant.
pub fn compare(entries: &[Entry]) -> Result<Comparison> {
    let field = Field::new(entries)?;
    let pools = field.pools();
    let mut variants: Vec<_> = pools.iter().map(|pool| summarize(pool, field.is_pooled)).collect();
    let mut leagues = IndexMap::<_, Vec<usize>>::new();
    (0..pools.len())
        .for_each(|at| leagues.entry(field.league_of(&pools[at])).or_default().push(at));
    let mut verdicts = match leagues.len() {
        0 => return Err(Error::new("no run has a score, so there is nothing to compare")),
        1 => Vec::new(),
        _ => vec![wording::APART.into()],
    };
    for league in leagues.values_mut().filter(|league| league.len() > 1 || pools.len() == 1) {
        let verdict = rank(league, &pools, &mut variants);
        let mut entrants = league.iter().flat_map(|at| &pools[*at].entrants);
        verdicts.push(match entrants.any(|at| entries[field.entrants[*at].entry].unfinished > 0) {
            true => wording::so_far(&variants[league[0]], league.len()),
            false => verdict,
        });
    }
    let warnings = wording::warnings(entries, &field, &variants);
    Ok(Comparison { variants, is_pooled: field.is_pooled, verdict: verdicts.join(" "), warnings })
}

/// Sets the variants at these places against their best, and gives the verdict.
fn rank(league: &mut Vec<usize>, pools: &[Pool], variants: &mut [Summary]) -> String {
    let merit = |at: &usize| {
        let Summary { iqm, mean, failed, scores, .. } = &variants[*at];
        [iqm.value, 1.0 - *failed as f64 / scores.len() as f64, mean.value]
    };
    league.order_by(|a, b| merit(b).partial_cmp(&merit(a)).expect("scores are finite"));
    let (best, runner_up) = (league[0], league.get(1).copied());
    variants[best].is_best = runner_up.is_some();
    for &other in &league[1..] {
        variants[other].beaten =
            Some(statistics::improvement(&pools[best].ranks, &pools[other].ranks));
    }
    let runs =
        league.iter().take(2).flat_map(|at| &pools[*at].scores).map(Vec::len).min().unwrap_or(0);
    let runner_up = runner_up.and_then(|at| Some((&*variants[at].label, variants[at].beaten?)));
    wording::verdict(&variants[best], runner_up, league.len(), runs)
}

fn summarize(pool: &Pool, is_pooled: bool) -> Summary {
    let estimate = |summary| statistics::estimate(&pool.scores, summary);
    Summary {
        label: pool.label.clone(),
        entrants: pool.entrants.clone(),
        scores: pool.scores.concat(),
        failed: pool.failed,
        is_best: false,
        iqm: estimate(statistics::iqm),
        mean: estimate(statistics::mean),
        // Over one task, the median of the tasks' means would be the mean again.
        median: estimate(if is_pooled { statistics::median } else { statistics::median_run }),
        optimality_gap: is_pooled.then(|| estimate(statistics::optimality_gap)),
        beaten: None,
    }
}
