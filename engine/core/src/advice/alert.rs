//! Watches one run's evaluations for a return that rises while the score does not.
//!
//! The past and the present are both priced at today's weights. Otherwise every raise of a weight
//! would look like a rising return.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Experiment;
use crate::experiment::Rename;
use crate::metrics::{Alert, AlertKind, Episode, Evaluation, Totals};

/// How far below its best the score must be, as a share of that.
const FALL: f32 = 0.3;
/// What the return must have gained by then, as a share of the terms' summed sizes.
const GAIN_SINCE_BEST: f64 = 0.1;
const EVALUATIONS_FALLEN: usize = 3;

/// A score within this share of the untrained policy's is still at its level.
const LEVEL: f32 = 0.1;
const GAIN_SINCE_START: f64 = 0.5;
/// Helpful shaping also pays before the score moves, so the return must have settled: over this
/// many evaluations it may add only this share to its gain.
const EVALUATIONS_LEVEL: usize = 6;
const SETTLED: f64 = 0.1;

/// Evaluations in a row with neither sign, before an alert is withdrawn.
const EVALUATIONS_CLEAR: usize = 3;

/// Differences of score under this many standard errors are noise.
const NOISE: f32 = 3.0;

/// Run files hold this, so its fields are part of their format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Watch {
    /// The untrained policy's score and its error, while the task is the one it was scored on.
    untrained: Option<(f32, f32)>,
    /// The first and the best-scoring evaluation under the present expressions.
    first: Option<Evaluation>,
    best: Option<Evaluation>,
    /// Evaluations in a row with the score fallen and the return up.
    fallen: usize,
    /// The latest evaluations in a row with the score at the untrained level and the return up.
    level: VecDeque<Totals>,
    alerts: Vec<Alert>,
    /// While the last alert is in force: the clear evaluations that it still needs.
    in_force: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Unchanged,
    Raised(Alert),
    Withdrawn,
}

impl Watch {
    pub fn alerts(&self) -> &[Alert] {
        &self.alerts
    }

    pub fn alert_in_force(&self) -> Option<&Alert> {
        self.alerts.last().filter(|_| self.in_force > 0)
    }

    pub fn rename(&mut self, rename: &Rename) {
        self.alerts.iter_mut().for_each(|alert| alert.term = rename.name(&alert.term).into());
    }

    /// Forgets what an edit has made incomparable. A change of weights leaves all of it.
    pub fn edited(&mut self, before: &Experiment, after: &Experiment) {
        let is_same_task =
            (&before.env, &before.score, &before.end) == (&after.env, &after.score, &after.end);
        let is_same_terms = sources(before).eq(sources(after));
        if !is_same_task {
            self.untrained = None;
        }
        if !is_same_task || !is_same_terms {
            (self.first, self.best, self.fallen, self.level) = Default::default();
        }
    }

    /// Takes the next regular evaluation, made after `steps`, with its episodes.
    pub fn observe(
        &mut self,
        experiment: &Experiment,
        steps: u64,
        now: &Evaluation,
        episodes: &[Episode],
    ) -> Verdict {
        if steps == 0 {
            self.untrained = Some((now.mean.score, now.score_error));
        }
        let weights = experiment.weights();
        let first = self.first.get_or_insert_with(|| now.clone()).mean.clone();
        let best = self.best.take().filter(|best| best.mean.score > now.mean.score);
        let best = self.best.insert(best.unwrap_or_else(|| now.clone())).clone();
        let noise = |error: f32| NOISE * error.hypot(now.score_error);

        let fall = best.mean.score - now.mean.score;
        let has_fallen = fall > (FALL * best.mean.score.abs()).max(noise(best.score_error));
        let since_best = Gain::new(&best.mean, &now.mean, &weights);
        self.fallen =
            if has_fallen && since_best.exceeds(GAIN_SINCE_BEST) { self.fallen + 1 } else { 0 };

        let is_level = (self.untrained).is_some_and(|(score, error)| {
            now.mean.score - score <= (LEVEL * score.abs()).max(noise(error))
        });
        let since_start = Gain::new(&first, &now.mean, &weights);
        // A penalty that shrinks is doing its job, so only a bonus can be blamed here.
        let is_bonus =
            now.mean.weighted(&weights).nth(since_start.term).is_some_and(|paid| paid > 0.0);
        if is_level && is_bonus && since_start.exceeds(GAIN_SINCE_START) {
            self.level.push_back(now.mean.clone());
        } else {
            self.level.clear();
        }
        let settled_since =
            (self.level.len() == EVALUATIONS_LEVEL).then(|| self.level.pop_front()).flatten();
        let has_settled = settled_since.is_some_and(|earlier| {
            Gain::new(&earlier, &now.mean, &weights).total < SETTLED * since_start.total
        });

        if self.in_force > 0 {
            let is_clear = self.fallen == 0 && self.level.is_empty();
            self.in_force = if is_clear { self.in_force - 1 } else { EVALUATIONS_CLEAR };
            if self.in_force > 0 {
                return Verdict::Unchanged;
            }
            // A fall stays on the record. That the score never rose is disproved once it does.
            self.alerts.pop_if(|alert| alert.kind == AlertKind::ScoreNeverRose && !is_level);
            return Verdict::Withdrawn;
        }
        let (kind, before, gain) = match self.untrained {
            _ if self.fallen >= EVALUATIONS_FALLEN => (AlertKind::ScoreFell, best.mean, since_best),
            Some((score, _)) if has_settled => {
                (AlertKind::ScoreNeverRose, Totals { score, ..first }, since_start)
            }
            _ => return Verdict::Unchanged,
        };
        let alert = Alert {
            kind,
            term: experiment.reward.keys()[gain.term].clone(),
            steps,
            score_before: before.score,
            score: now.mean.score,
            return_before: before.episodic_return(&weights) as f32,
            episodic_return: now.mean.episodic_return(&weights) as f32,
            episode: showing(gain.term, &weights, now, episodes).clone(),
        };
        self.alerts.push(alert.clone());
        self.in_force = EVALUATIONS_CLEAR;
        Verdict::Raised(alert)
    }
}

fn sources(experiment: &Experiment) -> impl Iterator<Item = (&'static str, &str)> {
    experiment.reward.values().map(|term| term.source())
}

/// Of the episodes that score no better than the mean, the one that `term` pays most.
fn showing<'a>(
    term: usize,
    weights: &[f64],
    now: &'a Evaluation,
    episodes: &'a [Episode],
) -> &'a Episode {
    let paid = |episode: &Episode| f64::from(episode.totals.terms[term]) * weights[term];
    let poor = episodes.iter().filter(|episode| episode.totals.score <= now.mean.score);
    poor.max_by(|a, b| paid(a).total_cmp(&paid(b))).unwrap_or(&now.worst)
}

/// How much more an episode is paid than before.
struct Gain {
    total: f64,
    /// The term that gained most.
    term: usize,
    /// The summed sizes of the terms before.
    scale: f64,
}

impl Gain {
    fn new(before: &Totals, after: &Totals, weights: &[f64]) -> Self {
        let gains = || {
            after
                .weighted(weights)
                .zip(before.weighted(weights))
                .map(|(after, before)| after - before)
        };
        let largest = gains().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            total: gains().sum(),
            term: largest.map_or(0, |(term, _)| term),
            scale: before.weighted(weights).map(f64::abs).sum(),
        }
    }

    fn exceeds(&self, share: f64) -> bool {
        self.total > share * self.scale
    }
}
