//! The numbers behind the curves, each summed up over the runs.

use rollick_core::log::{Entry, LOSSES, Phase, Row, Spread};
use rollick_core::metrics::{Evaluation, Evaluations, Prices, Totals};
use rollick_core::trace::{Moment, Trace};

/// About as many as a chart is wide.
const POINTS: usize = 512;

#[derive(Clone)]
pub(crate) struct History {
    /// How far training has come.
    pub(crate) now: Moment,
    /// Fresh episodes of the deterministic policy.
    pub(crate) evaluation: Trace<Episodes>,
    /// The episodes that were learned from, exploration noise included.
    pub(crate) training: Trace<Episodes>,
    pub(crate) updates: Trace<Learning>,
    /// When the experiment was edited, in steps.
    edits: Vec<u64>,
    /// Each run's latest evaluation.
    latest: Vec<Option<Evaluation>>,
}

impl Default for History {
    fn default() -> Self {
        let (evaluation, training, updates) =
            (Trace::new(POINTS), Trace::new(POINTS), Trace::new(POINTS));
        Self {
            now: Moment::default(),
            evaluation,
            training,
            updates,
            edits: Vec::new(),
            latest: Vec::new(),
        }
    }
}

impl History {
    /// Of a run file. `edits` are in steps.
    pub(super) fn restored(
        steps: u64,
        metrics: &[Entry],
        edits: impl Iterator<Item = u64>,
        latest: Vec<Option<Evaluation>>,
    ) -> Self {
        let mut history = Self { edits: edits.collect(), latest, ..Self::default() };
        metrics.iter().for_each(|entry| history.add(entry));
        history.now.steps = steps;
        history
    }

    pub(crate) fn latest(&self, run: u32) -> Option<&Evaluation> {
        self.latest.get(run as usize)?.as_ref()
    }

    /// When the experiment was edited. Edits are announced ahead of the updates before them.
    pub(crate) fn edits(&self) -> impl Iterator<Item = Moment> {
        let updates = self.updates.samples();
        self.edits.iter().map(move |&steps| {
            let before = updates[..updates.partition_point(|(at, _)| at.steps <= steps)].last();
            Moment { steps, seconds: before.map_or(0.0, |(at, _)| at.seconds) }
        })
    }

    pub(super) fn add_edit(&mut self, steps: u64) {
        self.edits.push(steps);
    }

    pub(super) fn add(&mut self, entry: &Entry) {
        let ended: Vec<_> = entry.rows.iter().filter_map(|row| row.episodes.as_ref()).collect();
        let episodes = match entry.phase {
            Phase::Evaluation => &mut self.evaluation,
            Phase::Training => {
                self.now = entry.at;
                self.updates.push(entry.at, Learning::new(&entry.rows));
                &mut self.training
            }
        };
        if !ended.is_empty() {
            episodes.push(entry.at, Episodes::new(&ended, &entry.prices));
        }
    }

    pub(super) fn add_evaluation(&mut self, evaluations: Evaluations) {
        self.add(&(&evaluations).into());
        let runs = evaluations.runs;
        // A run that has stopped keeps its last.
        self.latest.resize(runs.len(), None);
        for (latest, run) in self.latest.iter_mut().zip(runs) {
            *latest = run.or(latest.take());
        }
    }

    pub(super) fn forget_after(&mut self, steps: u64) {
        self.evaluation.forget_after(steps);
        self.training.forget_after(steps);
        self.updates.forget_after(steps);
        self.edits.retain(|at| *at < steps);
        let seconds = self.updates.samples().last().map_or(0.0, |(at, _)| at.seconds);
        (self.now, self.latest) = (Moment { steps, seconds }, Vec::new());
    }
}

/// Means over the episodes of one moment.
#[derive(Clone)]
pub(crate) struct Episodes {
    pub(crate) score: Spread,
    /// At the weights of that moment.
    pub(crate) episodic_return: Spread,
    pub(crate) length: Spread,
    /// By name: the unweighted sum, and the weight of that moment.
    terms: Vec<(String, Spread, f64)>,
}

impl Episodes {
    fn new(runs: &[&Totals], prices: &Prices) -> Self {
        let weights: Vec<_> = prices.values().copied().collect();
        let term = |(index, (name, weight)): (usize, (&String, &f64))| {
            (name.clone(), Spread::of(runs, |run| run.terms[index]), *weight)
        };
        Self {
            score: Spread::of(runs, |run| run.score),
            episodic_return: Spread::of(runs, |run| run.episodic_return(&weights)),
            length: Spread::of(runs, |run| run.length),
            terms: prices.iter().enumerate().map(term).collect(),
        }
    }

    /// What a term paid at `weight`, or with `None` at the weight of that moment.
    pub(crate) fn paid(&self, name: &str, weight: Option<f64>) -> Option<Spread> {
        let (_, sum, then) = self.terms.iter().find(|(other, ..)| other == name)?;
        Some(sum.times(weight.unwrap_or(*then)))
    }
}

/// The learner's own figures for one update.
#[derive(Clone)]
pub(crate) struct Learning {
    pub(crate) entropy: Spread,
    pub(crate) approx_kl: Spread,
    pub(crate) clipfrac: Spread,
    pub(crate) value_loss: Spread,
    pub(crate) explained_variance: Spread,
    /// By name: those that only some experiments have.
    measures: Vec<(String, Spread)>,
}

impl Learning {
    fn new(rows: &[Row]) -> Self {
        let runs: Vec<_> = rows.iter().filter_map(|row| row.losses).collect();
        let [_, value_loss, entropy, approx_kl, clipfrac, explained_variance] =
            std::array::from_fn::<_, { LOSSES.len() }, _>(|index| {
                Spread::of(&runs, |run| run[index])
            });
        let measure = |name: &String| {
            let runs: Vec<_> = rows.iter().filter_map(|row| row.measures.get(name)).collect();
            (name.clone(), Spread::of(&runs, |run| **run))
        };
        let measures =
            rows.iter().take(1).flat_map(|row| row.measures.keys()).map(measure).collect();
        Self { entropy, approx_kl, clipfrac, value_loss, explained_variance, measures }
    }

    pub(crate) fn measure(&self, name: &str) -> Option<Spread> {
        self.measures.iter().find(|(other, _)| other == name).map(|(_, spread)| *spread)
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn a_band_holds_every_run_and_flips_under_a_negative_weight() {
        let run = |sum| Totals { score: 0.0, length: 1.0, terms: vec![sum] };
        let prices = Prices::from_iter([("fuel".into(), -2.0)]);
        let episodes = Episodes::new(&[&run(1.0), &run(2.0), &run(6.0)], &prices);
        let paid = Spread { mean: -6.0, low: -12.0, high: -2.0 };
        assert_eq!(episodes.paid("fuel", None), Some(paid));
        assert_eq!(episodes.episodic_return, paid);
    }
}
