//! The numbers behind the curves, thinned so that training can go on without end.

use rollick_core::metrics::{Evaluation, Metrics, Prices, Totals};

/// More samples than a chart has pixels across.
const CAPACITY: usize = 1024;

#[derive(Default)]
pub(crate) struct History {
    /// Trained so far.
    pub(crate) steps: u64,
    /// Fresh episodes of the deterministic policy.
    pub(crate) evaluation: Trace<Episodes>,
    /// The episodes that were learned from, exploration noise included.
    pub(crate) training: Trace<Episodes>,
    pub(crate) updates: Trace<Metrics>,
    /// The steps at which the experiment was edited.
    pub(crate) edits: Vec<u64>,
    pub(crate) latest: Option<Evaluation>,
}

impl History {
    pub(super) fn forget_after(&mut self, steps: u64) {
        self.evaluation.forget_after(steps);
        self.training.forget_after(steps);
        self.updates.forget_after(steps);
        self.edits.retain(|at| *at < steps);
        (self.steps, self.latest) = (steps, None);
    }
}

/// Means over the episodes of one moment.
pub(crate) struct Episodes {
    pub(crate) score: f64,
    /// At the weights of that moment.
    pub(crate) episodic_return: f64,
    pub(crate) length: f64,
    /// By name: the unweighted sum, and the weight of that moment.
    terms: Vec<(String, f64, f64)>,
}

impl Episodes {
    pub(super) fn new(totals: &Totals, prices: &Prices) -> Self {
        let weights: Vec<_> = prices.values().copied().collect();
        let term = |((name, weight), sum): ((&String, &f64), &f32)| {
            (name.clone(), f64::from(*sum), *weight)
        };
        Self {
            score: totals.score.into(),
            episodic_return: totals.episodic_return(&weights),
            length: totals.length.into(),
            terms: prices.iter().zip(&totals.terms).map(term).collect(),
        }
    }

    /// What a term paid at `weight`, or with `None` at the weight of that moment.
    pub(crate) fn paid(&self, name: &str, weight: Option<f64>) -> Option<f64> {
        let (_, sum, then) = self.terms.iter().find(|(other, ..)| other == name)?;
        Some(sum * weight.unwrap_or(*then))
    }
}

/// Evenly spread samples, from the very first to the very latest.
pub(crate) struct Trace<T> {
    /// Each with the steps trained before it.
    samples: Vec<(u64, T)>,
    /// One sample in this many is kept.
    stride: u64,
    /// How many samples the last place has held. It keeps the one that completes a stride.
    held: u64,
}

impl<T> Default for Trace<T> {
    fn default() -> Self {
        Self { samples: Vec::new(), stride: 1, held: 0 }
    }
}

impl<T> Trace<T> {
    /// One measure of each sample, by steps.
    pub(crate) fn points(&self, measure: impl Fn(&T) -> f64) -> Vec<[f64; 2]> {
        self.samples.iter().map(|(steps, sample)| [*steps as f64, measure(sample)]).collect()
    }

    pub(crate) fn latest(&self) -> Option<&T> {
        self.samples.last().map(|(_, sample)| sample)
    }

    pub(super) fn push(&mut self, steps: u64, sample: T) {
        if self.samples.last().is_some_and(|(last, _)| *last == steps) {
            self.samples.pop();
        } else if self.samples.len() > 1 && self.held < self.stride {
            self.samples.pop();
            self.held += 1;
        } else {
            if self.samples.len() > CAPACITY {
                self.samples = self.samples.drain(..).step_by(2).collect();
                self.stride *= 2;
            }
            self.held = 1;
        }
        self.samples.push((steps, sample));
    }

    fn forget_after(&mut self, steps: u64) {
        self.samples.retain(|(at, _)| *at <= steps);
        self.held = self.stride;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(moments: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let mut trace = Trace::default();
        moments.into_iter().for_each(|steps| trace.push(steps, ()));
        trace.samples.iter().map(|(steps, ())| *steps).collect()
    }

    #[test]
    fn a_short_trace_keeps_each_moment_once() {
        assert_eq!(kept([0, 1, 1, 2, 3]), [0, 1, 2, 3]);
    }

    #[test]
    fn a_long_trace_is_thinned_evenly_and_keeps_both_ends() {
        let kept = kept(0..=100_001);
        let (latest, earlier) = kept.split_last().unwrap();
        assert_eq!(*latest, 100_001);
        assert_eq!(earlier, (0..100_001).step_by(128).collect::<Vec<_>>());
    }
}
