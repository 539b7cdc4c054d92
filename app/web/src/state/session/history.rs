//! The numbers behind the curves, each summed up over the runs.

use rollick_core::Experiment;
use rollick_core::experiment::Rename;
use rollick_core::log::{Entry, LOSSES, Phase, Row};
use rollick_core::metrics::{Evaluation, Evaluations, Measures, Prices, Spread, Totals};
use rollick_core::scores::Estimate;
use rollick_core::trace::{Moment, Trace};

/// A curve has about as many points as a chart has pixels across.
const POINTS: usize = 512;

#[derive(Clone)]
pub(crate) struct History {
    /// How far training has come.
    pub(crate) now: Moment,
    /// Fresh episodes of the deterministic policy.
    pub(crate) evaluation: Trace<Episodes>,
    /// The episodes that were learned from, exploration noise included.
    pub(crate) training: Trace<Episodes>,
    /// The learner's own figures, by the names in `LOSSES` and `metrics`.
    pub(crate) updates: Trace<Figures>,
    /// The updates at which the experiment was edited.
    edits: Vec<u32>,
    /// Each run's latest evaluation.
    latest: Vec<Option<Evaluation>>,
}

impl Default for History {
    fn default() -> Self {
        let (now, edits, latest) = Default::default();
        let (evaluation, training) = (Trace::new(POINTS), Trace::new(POINTS));
        Self { now, evaluation, training, updates: Trace::new(POINTS), edits, latest }
    }
}

impl History {
    /// The history that a run file holds.
    pub(super) fn restored(log: &[Entry], edits: Vec<u32>, latest: &[Option<Evaluation>]) -> Self {
        let mut history = Self { edits, latest: latest.to_vec(), ..Self::default() };
        log.iter().for_each(|entry| history.add(entry));
        history
    }

    pub(crate) fn latest(&self, run: u32) -> Option<&Evaluation> {
        self.latest.get(run as usize)?.as_ref()
    }

    /// The standard error of the latest mean score: over its runs, or over its episodes if it has one run.
    pub(crate) fn score_error(&self) -> Option<f64> {
        let updates = self.evaluation.samples().last()?.0.updates;
        let runs = self.latest.iter().flatten().filter(|run| run.best.id.updates == updates);
        match Vec::from_iter(runs)[..] {
            [] => None,
            [only] => Some(Estimate::from(only).error),
            ref all => Some(Estimate::of(all.iter().map(|run| run.mean.score.into())).error),
        }
    }

    /// When the experiment was edited. Edits are announced ahead of the updates before them.
    pub(crate) fn edits(&self) -> impl Iterator<Item = Moment> {
        self.edits.iter().map(|updates| self.after(*updates))
    }

    /// The moment after this many updates. One that is still to come is a forecast.
    pub(crate) fn after(&self, updates: u32) -> Moment {
        Moment::among(self.updates.samples().iter().map(|(at, _)| *at), updates)
    }

    /// The steps that a run will have played when it has had its updates, as far as can be told.
    pub(crate) fn steps_in_the_end(&self, experiment: &Experiment) -> u64 {
        match self.now.updates {
            0 => experiment.steps,
            _ => self.after(experiment.updates() as u32).steps,
        }
    }

    /// The latest evaluation's means, unless an edit of `record` has changed what its terms measure.
    pub(crate) fn present_means(&self, record: &Experiment) -> Option<&Episodes> {
        let (at, means) = self.evaluation.samples().last()?;
        let since = record.edit[record.edits_trained(at.updates)..].iter();
        let mut made = since.filter(|edit| self.edits.contains(&edit.update));
        (!made.any(|edit| edit.changes_terms())).then_some(means)
    }

    pub(super) fn rename(&mut self, rename: &Rename) {
        let all = self.evaluation.iter_mut().chain(self.training.iter_mut());
        for (name, ..) in all.flat_map(|episodes| &mut episodes.terms) {
            *name = rename.name(name).into();
        }
    }

    pub(super) fn add_edit(&mut self, update: u32) {
        self.edits.push(update);
    }

    pub(super) fn add(&mut self, entry: &Entry) {
        let ended: Vec<_> = entry.rows.iter().filter_map(|row| row.episodes.as_ref()).collect();
        let episodes = match entry.phase {
            Phase::Evaluation => &mut self.evaluation,
            Phase::Training => {
                self.updates.push(entry.at, Figures::of_update(&entry.rows));
                self.now = self.updates.samples().last().map_or(entry.at, |(at, _)| *at);
                &mut self.training
            }
        };
        if !ended.is_empty() {
            episodes.push(entry.at, Episodes::new(&ended, &entry.prices));
        }
    }

    pub(super) fn add_evaluation(&mut self, evaluations: &Evaluations) {
        self.add(&evaluations.into());
        // A run that has stopped keeps its last.
        self.latest.resize(evaluations.runs.len(), None);
        for (latest, run) in self.latest.iter_mut().zip(&evaluations.runs) {
            *latest = run.clone().or(latest.take());
        }
    }

    pub(super) fn forget_after(&mut self, updates: u32) {
        (self.now, self.latest) = (self.after(updates), Vec::new());
        self.evaluation.forget_after(updates);
        self.training.forget_after(updates);
        self.updates.forget_after(updates);
        self.edits.retain(|at| *at < updates);
    }
}

/// Means over the episodes of one moment.
#[derive(Clone)]
pub(crate) struct Episodes {
    pub(crate) score: Spread,
    /// The return is summed at the weights of that moment.
    pub(crate) episodic_return: Spread,
    pub(crate) length: Spread,
    /// Each term has its name, its unweighted sum and the weight of that moment.
    terms: Vec<(String, Spread, f64)>,
    /// There is one cost for each constraint.
    pub(crate) costs: Figures,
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
            costs: Figures::new(runs.iter().flat_map(|run| named(&run.costs))),
        }
    }

    /// What a term paid at `weight`, or with `None` at the weight of that moment.
    pub(crate) fn paid(&self, name: &str, weight: Option<f64>) -> Option<Spread> {
        let (_, sum, then) = self.terms.iter().find(|(other, ..)| other == name)?;
        Some(sum.times(weight.unwrap_or(*then)))
    }
}

/// Figures that only some experiments have, by name.
#[derive(Clone)]
pub(crate) struct Figures(Vec<(String, Spread)>);

impl Figures {
    /// A name comes once for each run that has it.
    fn new<'a>(values: impl Iterator<Item = (&'a str, f32)>) -> Self {
        let mut groups = Vec::<(&str, Vec<f32>)>::new();
        for (name, value) in values {
            match groups.iter_mut().find(|(other, _)| *other == name) {
                Some((_, runs)) => runs.push(value),
                None => groups.push((name, vec![value])),
            }
        }
        let spread = |(name, runs): (&str, Vec<f32>)| (name.into(), Spread::of(&runs, |run| *run));
        Self(groups.into_iter().map(spread).collect())
    }

    fn of_update(rows: &[Row]) -> Self {
        Self::new(rows.iter().flat_map(|row| {
            let losses = LOSSES.into_iter().zip(row.losses);
            losses.filter_map(|(name, loss)| Some((name, loss?))).chain(named(&row.measures))
        }))
    }

    pub(crate) fn get(&self, name: &str) -> Option<Spread> {
        self.0.iter().find(|(other, _)| other == name).map(|(_, spread)| *spread)
    }
}

fn named(measures: &Measures) -> impl Iterator<Item = (&str, f32)> {
    measures.iter().map(|(name, value)| (name.as_str(), *value))
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn a_band_holds_every_run_and_flips_under_a_negative_weight() {
        let run = |sum| Totals { terms: vec![sum], ..Totals::default() };
        let prices = Prices::from_iter([("fuel".into(), -2.0)]);
        let episodes = Episodes::new(&[&run(1.0), &run(2.0), &run(6.0)], &prices);
        let paid = Spread { mean: -6.0, low: -12.0, high: -2.0 };
        assert_eq!(episodes.paid("fuel", None), Some(paid));
        assert_eq!(episodes.episodic_return, paid);
    }
}
