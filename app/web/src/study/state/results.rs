//! What is known of a sweep's runs.

use std::collections::BTreeMap;

use rollick_core::Experiment;
use rollick_core::compare::{Comparison, Entry};
use rollick_core::experiment::sweep::label;
use rollick_core::metrics::{Point, RunResult, Spread};
use rollick_core::order::Order;
use rollick_core::statistics::{self, Estimate};

#[derive(Default)]
struct Run {
    curve: Vec<Point>,
    /// The result as it was last kept, without its curve.
    kept: Option<RunResult>,
    /// It has trained on since.
    is_ahead: bool,
}

impl Run {
    fn has_failed(&self) -> bool {
        self.kept.as_ref().is_some_and(|kept| kept.outcome.failure().is_some())
    }

    fn score(&self) -> Option<f64> {
        self.curve.last().filter(|_| !self.has_failed()).map(|point| f64::from(point.score))
    }
}

pub(in crate::study) struct Results {
    pub(in crate::study) experiment: Experiment,
    /// Labels, runs and intervals are by variant.
    pub(in crate::study) labels: Vec<String>,
    runs: Vec<BTreeMap<u32, Run>>,
    intervals: Vec<Option<Estimate>>,
    /// The comparison of the kept runs, once the exporter has made it.
    pub(in crate::study) comparison: Option<Comparison>,
    /// It changes whenever kept runs do, and from one sweep to the next.
    pub(in crate::study) revision: u32,
    /// The steps of all runs: those taken so far, and the total.
    pub(in crate::study) steps: [u64; 2],
    pub(in crate::study) is_finished: bool,
}

/// How one variant stands.
#[derive(Clone, PartialEq)]
pub(in crate::study) struct Standing {
    pub(in crate::study) variant: usize,
    pub(in crate::study) label: String,
    /// The number of runs that have begun.
    pub(in crate::study) runs: usize,
    pub(in crate::study) failed: usize,
    /// Why the first of the failed runs stopped.
    pub(in crate::study) failure: Option<String>,
    pub(in crate::study) iqm: Option<f64>,
    /// There is none while its runs train, or from one run.
    pub(in crate::study) interval: Option<Estimate>,
    pub(in crate::study) can_replay: bool,
}

impl Results {
    pub(super) fn new(experiment: Experiment, is_finished: bool, revision: u32) -> Self {
        let variants = 0..experiment.variant_count();
        let label = |variant| match experiment.sweep.is_empty() {
            true => experiment.title(),
            false => label(&experiment.swept(variant)),
        };
        Self {
            labels: variants.clone().map(label).collect(),
            runs: variants.clone().map(|_| BTreeMap::new()).collect(),
            intervals: vec![None; variants.len()],
            comparison: None,
            revision,
            steps: [0; 2],
            is_finished,
            experiment,
        }
    }

    fn run(&mut self, run: u32) -> &mut Run {
        self.runs[(run / self.experiment.seeds) as usize].entry(run).or_default()
    }

    pub(super) fn add_scores(&mut self, scores: &[(u32, Point)]) {
        for &(run, point) in scores {
            let run = self.run(run);
            run.curve.retain(|earlier| earlier.updates < point.updates);
            run.curve.push(point);
            run.is_ahead = true;
        }
    }

    pub(super) fn add_kept(&mut self, results: Vec<RunResult>) {
        for mut result in results {
            let (run, curve) = (result.run, std::mem::take(&mut result.curve));
            *self.run(run) = Run { curve, kept: Some(result), is_ahead: false };
            self.intervals[(run / self.experiment.seeds) as usize] = None;
        }
        (self.comparison, self.revision) = (None, self.revision + 1);
    }

    fn kept(&self, variant: usize) -> impl Iterator<Item = &RunResult> {
        self.runs[variant].values().filter_map(|run| run.kept.as_ref())
    }

    /// Whether a run of the sweep has exactly these weights.
    pub(in crate::study) fn has_weights(&self, sha256: &str) -> bool {
        let mut all = (0..self.runs.len()).flat_map(|variant| self.kept(variant));
        all.any(|run| run.outcome.weights_sha256 == sha256)
    }

    /// The variants that a comparison takes in, in its order.
    pub(in crate::study) fn entrants(&self) -> Vec<usize> {
        let has_ended = |run: &RunResult| run.outcome.failure().is_some() || run.score().is_some();
        (0..self.runs.len()).filter(|variant| self.kept(*variant).any(has_ended)).collect()
    }

    pub(in crate::study) fn entry(&self, variants: &[usize]) -> Entry {
        let results = variants.iter().flat_map(|variant| self.kept(*variant)).cloned().collect();
        let all = (0..self.runs.len()).flat_map(|variant| self.kept(variant)).cloned();
        Entry { results, ..Entry::new("Sweep", self.experiment.clone(), all.collect()) }
    }

    /// `comparison` is of all the entrants.
    pub(super) fn add_comparison(&mut self, comparison: Comparison) {
        let entrants = self.entrants();
        for summary in &comparison.variants {
            self.intervals[entrants[summary.entrants[0]]] = Some(summary.iqm);
        }
        self.comparison = Some(comparison);
    }

    pub(in crate::study) fn standings(&self) -> Vec<Standing> {
        let standing = |(variant, runs): (usize, &BTreeMap<u32, Run>)| {
            let scores: Vec<_> = runs.values().filter_map(Run::score).collect();
            let settled =
                self.intervals[variant].filter(|_| runs.values().all(|run| !run.is_ahead));
            let failure =
                self.kept(variant).find_map(|run| Some((run.outcome.seed, run.outcome.failure()?)));
            let so_far = (!scores.is_empty()).then(|| statistics::iqm(&[scores]));
            Standing {
                variant,
                label: self.labels[variant].clone(),
                runs: runs.len(),
                failed: runs.values().filter(|run| run.has_failed()).count(),
                failure: failure.map(|(seed, stop)| format!("Seed {seed} stopped: {stop}")),
                iqm: so_far.map(|so_far| settled.map_or(so_far, |iqm| iqm.value)),
                interval: settled.filter(|_| runs.len() > 1 && so_far.is_some()),
                can_replay: self.kept(variant).next().is_some(),
            }
        };
        self.runs.iter().enumerate().map(standing).collect()
    }

    /// The scores of a variant's runs, by steps.
    pub(in crate::study) fn curve(&self, variant: usize) -> Vec<(f64, Spread)> {
        Spread::curve(self.runs[variant].values().flat_map(|run| &run.curve))
    }

    /// The run with the middle score, since the best would flatter its variant.
    pub(super) fn typical(&self, variant: usize) -> Option<&RunResult> {
        let mut runs: Vec<_> = self.kept(variant).collect();
        let score = |run: &RunResult| run.score().unwrap_or(f64::MIN);
        runs.order_by(|a, b| score(a).total_cmp(&score(b)));
        runs.get(runs.len() / 2).copied()
    }
}
