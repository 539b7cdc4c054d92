//! Common mistakes in a reward, found from its text and from its first rollouts.

use super::interval::{Interval, ZERO, output_bounds};
use crate::Plan;
use crate::experiment::LearnerKind;
use crate::expr::{Memory, Op, Program};
use crate::metrics::{Hint, HintKind, Metrics};
use crate::number::significant;

/// How many times larger than all the others together a term must be.
const DOMINANT: f64 = 100.0;
const MOSTLY: f64 = 0.8;
/// Steps of each lane that count as the first rollouts.
const FIRST_STEPS: u32 = 128;
/// Exploration has collapsed below this share of a uniform choice's entropy, or this deviation.
const COLLAPSED_ENTROPY: f32 = 0.1;
const COLLAPSED_STD: f32 = 0.1;

/// What is known of a reward's steps, by reasoning or by measuring.
struct Evidence {
    /// Completes "is always zero ...".
    scope: &'static str,
    is_zero: Vec<bool>,
    /// Each term's weighted size in a step, or NaN where that is not known.
    sizes: Vec<f64>,
    is_mostly_negative: bool,
}

/// The hints that need no training.
pub fn hints(plan: &Plan) -> Vec<Hint> {
    let (program, weights) = (&plan.program, plan.experiment.weights());
    let terms = |is_any_step| output_bounds(plan, is_any_step).split_off(Program::FIRST_TERM);
    let paid: Vec<_> =
        terms(false).iter().zip(&weights).map(|(term, weight)| term.times(*weight)).collect();
    let is_rare = |term: usize| {
        let ops = &program.ops[program.ops_of(Program::FIRST_TERM + term)];
        ops.iter().any(|op| matches!(op, Op::Memory { kind: Memory::Once, .. }))
    };
    let size = |(term, paid): (usize, &Interval)| match paid.size() {
        size if size.is_finite() && !is_rare(term) => size,
        _ => f64::NAN,
    };
    let (low, high) =
        paid.iter().fold((0.0, 0.0), |(low, high), term| (low + term.low, high + term.high));
    let evidence = Evidence {
        scope: "over the likely range of what it reads",
        is_zero: terms(true).iter().map(|term| *term == ZERO).collect(),
        sizes: paid.iter().enumerate().map(size).collect(),
        is_mostly_negative: low < 0.0 && high <= 0.0,
    };
    let mut hints = evidence.hints(plan);
    if weights.iter().all(|weight| *weight == 0.0) {
        let message =
            "No term has a weight, so the agents are paid nothing and learn nothing.".into();
        hints.push(Hint { kind: HintKind::NoReward, term: None, message });
    }
    let updates = plan.experiment.updates();
    if let Some(edit) = plan.experiment.edit.iter().find(|edit| u64::from(edit.update) >= updates) {
        let message = format!(
            "Training ends after {updates} updates, before the edit at update {}. Raise `steps`.",
            edit.update
        );
        hints.push(Hint { kind: HintKind::LateEdit, term: None, message });
    }
    let learner = &plan.experiment.learner;
    let idle: Vec<_> =
        learner.idle_fields().map(|field| format!("`learner.{}`", field.key)).collect();
    if !idle.is_empty() {
        let message = format!("`{}` makes no use of {}.", learner.kind.name(), idle.join(", "));
        hints.push(Hint { kind: HintKind::IdleSetting, term: None, message });
    }
    if learner.kind == LearnerKind::Ppo && learner.kl_coef > 0.0 && !plan.is_anchored() {
        let message =
            "Without a `[start]`, `ppo` has no policy for `learner.kl_coef` to keep close to."
                .into();
        hints.push(Hint { kind: HintKind::IdleSetting, term: None, message });
    }
    if plan.experiment.preferences.is_scripted() && !plan.experiment.learns_reward() {
        let message =
            "`preferences.teacher` has nothing to teach. Add a term with `learned = \"preferences\"`.".into();
        hints.push(Hint { kind: HintKind::IdleSetting, term: None, message });
    }
    for (index, (name, term)) in plan.experiment.reward.iter().enumerate() {
        if term.potential.is_some() && learner.kind.is_episodic() {
            let message = format!(
                "`{}` sees only an episode's sum, so the potential `{name}` does not guide it along the way.",
                learner.kind.name()
            );
            hints.push(Hint { kind: HintKind::IdleSetting, term: Some(name.clone()), message });
        }
        let is_observed =
            |memory: &crate::expr::Observed| memory.output == Program::FIRST_TERM + index;
        if term.observe && !program.observed.iter().any(is_observed) {
            let message =
                format!("`{name}` has no memory, so `observe = true` shows the policy nothing.");
            hints.push(Hint {
                kind: HintKind::NothingToObserve,
                term: Some(name.clone()),
                message,
            });
        }
    }
    hints
}

impl Evidence {
    fn hints(&self, plan: &Plan) -> Vec<Hint> {
        let mut hints = Vec::new();
        let total: f64 = self.sizes.iter().sum();
        for ((name, is_zero), size) in
            plan.experiment.reward.keys().zip(&self.is_zero).zip(&self.sizes)
        {
            let mut hint =
                |kind, message| hints.push(Hint { kind, term: Some(name.clone()), message });
            let rest = total - size;
            if *is_zero {
                let scope = self.scope;
                hint(
                    HintKind::AlwaysZero,
                    format!("`{name}` is always zero {scope}, so it teaches nothing there."),
                );
            } else if rest > 0.0 && *size >= DOMINANT * rest {
                let times = significant(size / rest, 2);
                hint(
                    HintKind::Dominant,
                    format!(
                        "`{name}` is {times} times larger than the other terms together, so they will hardly count."
                    ),
                );
            }
        }
        // Where the score also runs down with every step, as in a race, ending early is the aim.
        let score = output_bounds(plan, false)[Program::SCORE];
        if self.is_mostly_negative && plan.can_terminate() && score.high > 0.0 {
            let message = "The reward is mostly negative, and the agent can end its episode. It may learn to \
                           end it on purpose; a bonus for each step prevents that.";
            hints.push(Hint {
                kind: HintKind::MostlyNegative,
                term: None,
                message: message.into(),
            });
        }
        hints
    }
}

/// Gives hints as training goes, each only once.
#[derive(Clone, Debug, Default)]
pub struct Adviser {
    given: Vec<(HintKind, Option<String>)>,
    /// Sums over the updates since the reward last changed, of means over the runs.
    updates: u32,
    term_sizes: Vec<f64>,
    negative_share: f64,
    /// The highest of the runs', at the latest update.
    entropy: Option<f32>,
}

impl Adviser {
    pub fn loaded(&mut self, plan: &Plan) -> Vec<Hint> {
        self.only_new(hints(plan))
    }

    pub fn edited(&mut self, before: &Plan, after: &Plan) -> Vec<Hint> {
        let (old, new) = (&before.experiment, &after.experiment);
        if (&old.reward, &old.env, &old.end) == (&new.reward, &new.env, &new.end) {
            return Vec::new();
        }
        (self.updates, self.term_sizes, self.negative_share) = Default::default();
        let mut hints = hints(after);
        let environment = &after.environment;
        let outputs = environment.policy_outputs() as f32;
        let (collapsed, remedy) = match environment.is_discrete() {
            true => (COLLAPSED_ENTROPY * outputs.ln(), "Raise `learner.entropy_coef`"),
            // The entropy of a Gaussian is ln(deviation) + ln(2 pi e) / 2.
            false => (outputs * (COLLAPSED_STD.ln() + 1.419), "Set `learner.std_mode` to fixed"),
        };
        // SAC keeps its entropy up by itself.
        if new.learner.kind != LearnerKind::Sac
            && self.entropy.is_some_and(|entropy| entropy < collapsed)
        {
            let message = format!(
                "The policy has almost stopped exploring, so it may not discover what this edit pays for. \
                 {remedy}, or restart."
            );
            hints.push(Hint { kind: HintKind::Collapsed, term: None, message });
        }
        self.only_new(hints)
    }

    /// Takes one update's metrics, of the runs that are still training.
    pub fn observe(&mut self, plan: &Plan, runs: &[&Metrics]) -> Vec<Hint> {
        let experiment = &plan.experiment;
        self.entropy = runs.iter().filter_map(|run| run.entropy).reduce(f32::max);
        self.updates += 1;
        let wanted = FIRST_STEPS.div_ceil(experiment.horizon()).min(experiment.updates() as u32);
        if self.updates > wanted {
            return Vec::new();
        }
        self.term_sizes.resize(experiment.reward.len(), 0.0);
        let share = 1.0 / (runs.len() as f64 * f64::from(wanted));
        for run in runs {
            self.negative_share += share * f64::from(run.negative_share);
            for (sum, size) in self.term_sizes.iter_mut().zip(&run.term_sizes) {
                *sum += share * f64::from(*size);
            }
        }
        if self.updates < wanted {
            return Vec::new();
        }
        let evidence = Evidence {
            scope: "in the first rollouts",
            is_zero: self.term_sizes.iter().map(|size| *size == 0.0).collect(),
            sizes: self
                .term_sizes
                .iter()
                .zip(experiment.weights())
                .map(|(size, weight)| size * weight.abs())
                .collect(),
            is_mostly_negative: self.negative_share > MOSTLY,
        };
        self.only_new(evidence.hints(plan))
    }

    fn only_new(&mut self, mut hints: Vec<Hint>) -> Vec<Hint> {
        hints.retain(|hint| !self.given.contains(&(hint.kind, hint.term.clone())));
        self.given.extend(hints.iter().map(|hint| (hint.kind, hint.term.clone())));
        hints
    }
}
