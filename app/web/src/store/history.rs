//! The numbers behind the curves, each summed up over the runs.

use rollick_core::metrics::{Evaluation, Evaluations, Metrics, Prices, Progress, Totals};

use super::trace::{Moment, Trace};

#[derive(Clone, Default)]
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

impl History {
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

    pub(super) fn add_update(&mut self, progress: &Progress) {
        self.now = Moment { steps: progress.steps, seconds: progress.seconds };
        let runs: Vec<_> = progress.runs.iter().flatten().collect();
        let ended: Vec<_> = runs.iter().filter_map(|run| run.episodes.as_ref()).collect();
        if !ended.is_empty() {
            self.training.push(self.now, Episodes::new(&ended, &progress.prices));
        }
        self.updates.push(self.now, Learning::new(&runs));
    }

    pub(super) fn add_evaluation(&mut self, evaluations: Evaluations) {
        let Evaluations { steps, seconds, prices, runs, .. } = evaluations;
        let means: Vec<_> = runs.iter().flatten().map(|run| &run.mean).collect();
        self.evaluation.push(Moment { steps, seconds }, Episodes::new(&means, &prices));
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

/// One measure, over the runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub(crate) mean: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Spread {
    fn of<T, N: Into<f64>>(runs: &[T], measure: impl Fn(&T) -> N) -> Self {
        let values = || runs.iter().map(|run| measure(run).into());
        Self {
            mean: values().sum::<f64>() / runs.len() as f64,
            low: values().fold(f64::NAN, f64::min),
            high: values().fold(f64::NAN, f64::max),
        }
    }

    fn times(self, factor: f64) -> Self {
        let (a, b) = (self.low * factor, self.high * factor);
        Self { mean: self.mean * factor, low: a.min(b), high: a.max(b) }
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
}

impl Learning {
    fn new(runs: &[&Metrics]) -> Self {
        Self {
            entropy: Spread::of(runs, |run| run.entropy),
            approx_kl: Spread::of(runs, |run| run.approx_kl),
            clipfrac: Spread::of(runs, |run| run.clipfrac),
            value_loss: Spread::of(runs, |run| run.value_loss),
            explained_variance: Spread::of(runs, |run| run.explained_variance),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_holds_every_run_and_flips_under_a_negative_weight() {
        let run = |sum| Totals { score: 0.0, length: 1.0, terms: vec![sum] };
        let prices = Prices::from_iter([("fuel".into(), -2.0)]);
        let episodes = Episodes::new(&[&run(1.0), &run(2.0), &run(6.0)], &prices);
        let paid = Spread { mean: -6.0, low: -12.0, high: -2.0 };
        assert_eq!(episodes.paid("fuel", None), Some(paid));
        assert_eq!(episodes.episodic_return, paid);
    }
}
