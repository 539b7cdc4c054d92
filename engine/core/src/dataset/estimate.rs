//! What a policy is worth by a log alone: what fitted Q evaluation (Le and others, 2019) is given, and its result.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::support::{Straying, straying};
use super::{Binding, Dataset, Span};
use crate::number::{counted, significant};
use crate::{Error, Plan, Result};

const MOST_STEPS: usize = 250_000;
const MOST_STARTS: usize = 2_048;
/// An interval from fewer episodes than this says little.
const FEWEST_EPISODES: usize = 10;
/// A log's own actions stray in about one step of twenty.
const MOST_STRAYING: f32 = 0.25;
/// A return that is cut off while this share of its discount is left is not the one that is estimated.
const NOTABLE_TAIL: f64 = 0.05;

/// The part of a log that an estimate rests on.
pub struct Judged {
    episodes: Vec<Span>,
    /// What to say if the policy was trained on those episodes, or may have been.
    flattery: Option<&'static str>,
    /// Each transition of those episodes, and then the first step of episodes from the whole log.
    pub rows: Vec<u32>,
    starts: usize,
}

/// The steps of `Judged::rows`, as a Q network is shown them.
#[derive(Default)]
pub struct Transitions {
    /// The widths of a normalised observation, and of an action: its controls from -1 to 1, or a flag for each choice.
    pub widths: [usize; 2],
    /// Row by row: the observation with the logged action, and the next observation with the policy's.
    pub taken: Vec<f32>,
    pub next: Vec<f32>,
    /// Row by row: the observation with the policy's action.
    pub chosen: Vec<f32>,
    pub rewards: Vec<f32>,
    pub terminated: Vec<bool>,
    /// Each row's place among the judged episodes.
    pub episodes: Vec<u32>,
    /// The rows from here on are only starts.
    pub fitted: usize,
    /// As many rows as are fitted to, drawn from the policy's discounted occupancy, and the mean discounted return of
    /// the episodes that they make.
    pub visits: Vec<u32>,
    pub stitched_return: f64,
}

/// It is no score: nothing has played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The expected discounted return from the log's starts, and the ends of its 95% interval.
    pub value: f64,
    pub low: f64,
    pub high: f64,
    pub gamma: f64,
    /// The mean discounted return of the episodes that were fitted to, under the same reward.
    pub logged_return: f64,
    /// The same of episodes that are stitched from their steps, as the policy would play.
    pub stitched_return: f64,
    pub episodes: u32,
    /// The share of their states at which the log has nothing like the policy's action.
    pub stray_share: f32,
    /// The share of choices that differ from the logged ones, or the controls' root mean square difference, where 1
    /// is half a range.
    pub action_gap: f32,
    /// Why the log cannot support the estimate. With any of these, its figures must not be relied on.
    pub doubts: Vec<String>,
    /// What else bears on reading it.
    pub remarks: Vec<String>,
}

impl Estimate {
    /// The estimate, the log's own return, the stray share and the action gap, as they are shown.
    pub fn figures(&self) -> [String; 4] {
        [
            if self.is_supported() { self.to_string() } else { "not supported".into() },
            significant(self.logged_return, 3),
            format!("{:.0}%", 100.0 * self.stray_share),
            significant(self.action_gap.into(), 2),
        ]
    }

    pub fn is_supported(&self) -> bool {
        self.doubts.is_empty()
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [value, low, high] = [self.value, self.low, self.high].map(|one| significant(one, 3));
        write!(f, "{value} ({low} to {high})")
    }
}

/// At most `most` of `all`, spread evenly over them.
fn thinned<T>(all: impl ExactSizeIterator<Item = T>, most: usize) -> impl Iterator<Item = T> {
    let (count, most) = (all.len() as u64, most as u64);
    let is_kept = move |at: u64| at * most % count < most;
    (0..).zip(all).filter(move |(at, _)| is_kept(*at)).map(|(_, one)| one)
}

impl Judged {
    /// `is_own` says that the policy was trained on this log. It is then judged by the held-out episodes, if there are any.
    pub fn of(plan: &Plan, log: &Dataset, is_own: bool) -> Result<Self> {
        let refuse = |cause: &str| Err(Error::new(format!("no estimate can be made: {cause}")));
        if plan.environment.agents.is_some() || plan.environment.action_mask {
            return refuse(
                "a log does not say which choices were allowed, or what other agents would do",
            );
        }
        if plan.experiment.learner.memory_units() > 0 || plan.experiment.has_changing_reward() {
            return refuse(
                "a policy with `learner.memory`, a learned term or a novelty term needs more than a log's columns",
            );
        }
        let share = if is_own { plan.experiment.held_out_share() } else { 0.0 };
        let all = || {
            log.episodes
                .iter()
                .copied()
                .enumerate()
                .filter(|(_, one)| !log.transitions(*one).is_empty())
        };
        let has_held = all().any(|(at, _)| log.is_held_out(at, share));
        let episodes =
            Vec::from_iter(all().filter(|(at, _)| !has_held || log.is_held_out(*at, share)));
        let steps: usize = episodes.iter().map(|(_, one)| one.steps as usize).sum();
        let most = (episodes.len() as u64 * MOST_STEPS as u64).div_ceil(steps as u64);
        let episodes =
            Vec::from_iter(thinned(episodes.into_iter(), most as usize).map(|(_, one)| one));
        let rows = episodes.iter().flat_map(|one| log.transitions(*one)).take(2 * MOST_STEPS);
        let starts = Vec::from_iter(thinned(log.episodes.iter(), MOST_STARTS).map(|one| one.first));
        let rows = rows.chain(starts.iter().copied()).collect();
        let flattery = match is_own {
            true => (!has_held).then_some(
                "The policy was trained on these same episodes, so the estimate may flatter it.",
            ),
            false => plan.experiment.has_log().then_some(
                "All of this log is used. If it repeats episodes that the policy was trained on, the estimate may flatter it.",
            ),
        };
        Ok(Self { episodes, flattery, rows, starts: starts.len() })
    }

    /// For each of `rows`, `actions` has the policy's before the step and after it, from -1 to 1 or as a choice's
    /// number. `outcome` gives a row's reward, and whether it ended its episode for good.
    pub fn transitions(
        &self,
        (plan, log, binding): (&Plan, &Dataset, &Binding),
        actions: impl Iterator<Item = [Vec<f32>; 2]>,
        outcome: impl Fn(u32) -> (f32, bool),
    ) -> Transitions {
        let environment = &plan.environment;
        let moments =
            Vec::from_iter(binding.observations.iter().map(|[place, _]| log.moments(*place)));
        let shown = |action: &[f32]| match environment.is_discrete() {
            true => {
                (0..environment.choices.len()).map(|at| f32::from(action[0] == at as f32)).collect()
            }
            false => Vec::from_iter(action.iter().map(|control| control.clamp(-1.0, 1.0))),
        };
        let mut all = Transitions {
            widths: [moments.len(), environment.policy_outputs()],
            fitted: self.rows.len() - self.starts,
            ..Transitions::default()
        };
        for (&row, [chosen, next]) in self.rows.iter().zip(actions) {
            let (values, (reward, terminated)) =
                (&log.values[row as usize * log.width()..], outcome(row));
            let seen = |end: usize| {
                let places = binding.observations.iter().zip(&moments);
                places.map(move |(places, [mean, deviation])| {
                    values
                        .get(places[end])
                        .map_or(0.0, |value| ((value - mean) / deviation).clamp(-10.0, 10.0))
                })
            };
            let mut logged = Vec::from_iter(binding.actions.iter().map(|place| values[*place]));
            for (value, control) in logged.iter_mut().zip(environment.controls.values()) {
                let [low, high] = control.range;
                *value = (2.0 * *value - low - high) / (high - low);
            }
            all.taken.extend(seen(0).chain(shown(&logged)));
            all.chosen.extend(seen(0).chain(shown(&chosen)));
            all.next.extend(seen(1).chain(shown(&next)));
            all.rewards.push(reward);
            all.terminated.push(terminated);
            all.episodes.push(self.episodes.partition_point(|one| one.rows().end <= row) as u32);
        }
        all.stitch(plan.experiment.learner.gamma, environment.is_discrete());
        all
    }

    /// All of the estimate that needs no Q network.
    pub fn outline(
        &self,
        (plan, binding): (&Plan, &Binding),
        transitions: &Transitions,
        outcome: impl Fn(u32) -> (f32, bool),
    ) -> Estimate {
        let (gamma, count) = (plan.experiment.learner.gamma, self.episodes.len());
        let (mut returns, mut tails) = (0.0, 0.0);
        for episode in &self.episodes {
            let mut discount = 1.0;
            for (reward, terminated) in episode.rows().map(&outcome) {
                returns += discount * f64::from(reward);
                discount *= if terminated { 0.0 } else { gamma };
            }
            tails += discount;
        }
        let Straying { share, gap } = straying(transitions, plan.environment.is_discrete());
        let (mut doubts, mut remarks) = (Vec::new(), Vec::new());
        if count < FEWEST_EPISODES {
            let episodes = counted(count, "episode");
            doubts.push(format!("It rests on {episodes}, too few for an interval. Give more, or set `data.cut_every`."));
        }
        if share > MOST_STRAYING {
            let share = (100.0 * share).round();
            doubts.push(format!(
                "At {share}% of the log's states, the log has nothing like the policy's action."
            ));
        }
        if gamma == 1.0 && tails > 0.0 {
            doubts.push(
                "With `learner.gamma` at 1, episodes that are cut short have no finite value."
                    .into(),
            );
        }
        remarks.extend(self.flattery.map(String::from));
        if tails > NOTABLE_TAIL * count as f64 {
            remarks.push(
                "The estimate goes on past time limits, and the log's own return stops at them."
                    .into(),
            );
        }
        remarks.extend(binding.remarks(&plan.environment));
        Estimate {
            value: f64::NAN,
            low: f64::NAN,
            high: f64::NAN,
            gamma,
            logged_return: returns / count as f64,
            stitched_return: transitions.stitched_return,
            episodes: count as u32,
            stray_share: share,
            action_gap: gap,
            doubts,
            remarks,
        }
    }
}

impl Estimate {
    /// Each of this many Q networks is fitted to its own resampling of the episodes.
    pub const REPLICATES: usize = 8;
    /// Student's t for 95%, with one degree of freedom fewer than that.
    const QUANTILE: f64 = 2.365;
    /// A fit is no more exact than this share of its value, however well the replicates agree.
    const PRECISION: f64 = 0.01;
    /// Replicates that disagree by more than this share of the value tend to share a large error too.
    const WIDEST_MARGIN: f64 = 1.0 / 3.0;

    /// `values` has each replicate's value of each start. `earlier` is the same, from half way through the fit, if it had a half.
    pub fn concluded(mut self, values: &[f32], earlier: &[f32]) -> Self {
        let count = Self::REPLICATES as f64;
        let means = |values: &[f32]| {
            // The starts are a sample too, so each replicate weighs them in its own way.
            let mut rng = fastrand::Rng::with_seed(0);
            let mean = |values: &[f32]| {
                let weights = Vec::from_iter(values.iter().map(|_| -(1.0 - rng.f64()).ln()));
                let sum: f64 = values
                    .iter()
                    .zip(&weights)
                    .map(|(value, weight)| f64::from(*value) * weight)
                    .sum();
                sum / weights.iter().sum::<f64>()
            };
            Vec::from_iter(values.chunks(values.len() / Self::REPLICATES).map(mean))
        };
        let mean = |values: &[f32]| {
            values.iter().map(|value| f64::from(*value)).sum::<f64>() / values.len() as f64
        };
        self.value = mean(values);
        let squares: f64 = means(values).iter().map(|one| (one - self.value).powi(2)).sum();
        let margin = Self::QUANTILE * (squares / (count - 1.0) * (1.0 + 1.0 / count)).sqrt();
        // The replicates share the errors of fitting, and stitching has others, so its distance is a measure of those.
        let margin =
            margin.hypot(Self::PRECISION * self.value).hypot(self.value - self.stitched_return);
        (self.low, self.high) = (self.value - margin, self.value + margin);

        let size = self.value.abs().max(self.logged_return.abs());
        if !margin.is_finite() || margin > Self::WIDEST_MARGIN * size {
            self.doubts.push("Its interval reaches over a third of the value to each side.".into());
        } else if earlier.is_empty()
            || (self.value - mean(earlier)).abs() > (2.0 * margin).max(0.1 * size)
        {
            self.doubts.push("The fit had not settled when it ended. Give it more steps.".into());
        }
        self
    }
}
