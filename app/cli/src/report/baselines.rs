//! The scores of baselines, and how the runs differ from them, as tables or as JSON.

use std::collections::BTreeMap;

use rollick_core::Experiment;
use rollick_core::experiment::sweep::label;
use rollick_core::metrics::{RunResult, Stop};
use rollick_core::scores::{EpisodeSet, Estimate, Scored};
use serde_json::{Value, json};

use crate::{Problem, Result, output};

#[derive(Default)]
pub(crate) struct Baselines {
    played: Vec<Played>,
    /// For each run, its paired difference from each baseline that has a score.
    pub(crate) differences: BTreeMap<u32, Vec<(String, Estimate)>>,
}

/// One baseline in one variant.
struct Played {
    variant: usize,
    name: String,
    /// Episodes that several runs have played count once.
    results: BTreeMap<EpisodeSet, Scored>,
}

impl Played {
    fn score(&self) -> std::result::Result<Estimate, &Stop> {
        let all = self
            .results
            .values()
            .map(|scored| scored.as_ref().map_err(Box::as_ref))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        Ok(Estimate::of(all.iter().flat_map(|one| &one.episodes).map(|score| f64::from(*score))))
    }
}

impl Baselines {
    pub(crate) fn add(
        &mut self,
        variant: usize,
        name: &str,
        results: BTreeMap<EpisodeSet, Scored>,
    ) {
        match self.played.iter_mut().find(|one| one.variant == variant && one.name == name) {
            Some(played) => played.results.extend(results),
            None => self.played.push(Played { variant, name: name.into(), results }),
        }
    }

    /// A command that scores only baselines has failed if none of them has a score.
    pub(crate) fn check_any_scored(&self) -> Result<()> {
        let faults: Option<Vec<_>> = self.played.iter().map(|one| one.score().err()).collect();
        match faults.as_deref() {
            Some([first, ..]) => {
                Err(Problem::Training(format!("no baseline has a score: {first}")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn describe(&self, experiment: &Experiment) -> Vec<Value> {
        let describe = |played: &Played| {
            let score = played.score();
            let mut described = json!({
                "name": played.name,
                "variant": experiment.swept(played.variant),
                "score": score.ok().map(|score| score.mean),
                "score_error": score.ok().map(|score| score.error),
            });
            if let Err(stop) = score {
                described["error"] = stop.to_string().into();
            }
            described
        };
        self.played.iter().map(describe).collect()
    }

    pub(super) fn describe_differences(&self, run: u32) -> Option<Value> {
        let describe = |(name, difference): &(String, Estimate)| json!({ "baseline": name, "difference": difference.mean, "difference_error": difference.error });
        Some(self.differences.get(&run)?.iter().map(describe).collect())
    }

    /// Prints nothing if there are none, and otherwise ends with an empty line.
    pub(crate) fn print(&self, experiment: &Experiment) -> Result<()> {
        if self.played.is_empty() {
            return Ok(());
        }
        let columns = if experiment.sweep.is_empty() { 1.. } else { 0.. };
        let row = |played: &Played| {
            let score = played
                .score()
                .map_or_else(|stop| format!("failed: {stop}"), |score| score.to_string());
            [label(&experiment.swept(played.variant)), played.name.clone(), score][columns.clone()]
                .to_vec()
        };
        let header = ["variant", "baseline", "score"][columns.clone()].to_vec();
        output::print_table(header, self.played.iter().map(row))?;
        output::print("")
    }

    pub(super) fn print_differences(&self, runs: &[RunResult]) -> Result<()> {
        let mut rows = Vec::new();
        for RunResult { run, outcome, .. } in runs {
            for (name, difference) in self.differences.get(run).into_iter().flatten() {
                rows.push(vec![
                    run.to_string(),
                    outcome.seed.to_string(),
                    name.clone(),
                    difference.to_string(),
                ]);
            }
        }
        if rows.is_empty() {
            return Ok(());
        }
        output::print_table(["run", "seed", "baseline", "policy minus baseline"], rows)?;
        output::print("")
    }
}
