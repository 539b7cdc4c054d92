//! Common mistakes in a reward, found from its text and from training.

use crate::Plan;
use crate::experiment::LearnerKind;
use crate::expr::{Memory, Op, Program};
use crate::interval::{Interval, Steps, ZERO, output_bounds};
use crate::metrics::{Hint, HintKind, Metrics, Totals};
use crate::number::{compact, significant};

/// How many times larger than all the others together a term must be.
const DOMINANT: f64 = 100.0;
const MOSTLY: f64 = 0.8;
/// Steps of each lane that count as the first rollouts.
const FIRST_STEPS: u32 = 128;
/// Agents are ending their episodes on purpose once those are this share of their longest, with the score
/// down by this share, for this many updates in a row.
const SHORTENED: f32 = 0.6;
const SCORE_LOST: f32 = 0.1;
const UPDATES_SHORTENED: u32 = 3;
/// Exploration has collapsed below this share of a uniform choice's entropy, or this deviation.
const COLLAPSED_ENTROPY: f32 = 0.1;
const COLLAPSED_STD: f32 = 0.1;

/// What is known of a reward's steps, by reasoning or by measuring.
struct Evidence {
    /// Follows the name of a term that pays nothing.
    if_zero: &'static str,
    is_zero: Vec<bool>,
    /// Each term's weighted size in a step, or NaN where that is not known.
    sizes: Vec<f64>,
}

/// The hints that need no training.
pub fn hints(plan: &Plan) -> Vec<Hint> {
    let (program, weights) = (&plan.program, plan.experiment.weights());
    let terms = |steps| output_bounds(plan, steps).split_off(Program::FIRST_TERM);
    let paid: Vec<_> = terms(Steps::Usual)
        .iter()
        .zip(&weights)
        .map(|(term, weight)| term.times(*weight))
        .collect();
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
        if_zero: "is always zero over the likely range of what it reads, so it teaches nothing there.",
        is_zero: terms(Steps::Likely).iter().map(|term| *term == ZERO).collect(),
        sizes: paid.iter().enumerate().map(size).collect(),
    };
    let mut hints = evidence.hints(plan);
    hints.extend((low < 0.0 && high <= 0.0 && endings_cost_score(plan)).then(may_end_on_purpose));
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
    let annealed = learner.anneal_steps.div_ceil(plan.experiment.steps_per_update());
    if (1..updates).contains(&annealed)
        && plan.experiment.edit.is_empty()
        && !plan.experiment.asks_a_person()
    {
        let message = format!(
            "The learning rate is zero after {} steps, so the rest teach nothing. Raise `learner.anneal_steps`.",
            compact(learner.anneal_steps as f64)
        );
        hints.push(Hint { kind: HintKind::IdleSetting, term: None, message });
    }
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
                "`{}` sees only an episode's sum, so it learns the same with the potential `{name}` as without.",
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
                hint(HintKind::AlwaysZero, format!("`{name}` {}", self.if_zero));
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
        hints
    }
}

/// Whether every step adds to the score, so that any early ending loses some. Otherwise the ending may
/// be the very goal, and only training can tell.
fn endings_cost_score(plan: &Plan) -> bool {
    plan.can_terminate() && output_bounds(plan, Steps::Usual)[Program::SCORE].low > 0.0
}

fn may_end_on_purpose() -> Hint {
    let message = "The reward is mostly negative, and the agent can end its episode. It may learn to \
                   end it on purpose; a bonus for each step prevents that.";
    Hint { kind: HintKind::MostlyNegative, term: None, message: message.into() }
}

/// Means over the training episodes that one update ended.
#[derive(Clone, Copy, Debug)]
struct Played {
    length: f32,
    score: f32,
    episodic_return: f32,
}

impl Played {
    fn of(plan: &Plan, runs: &[&Metrics]) -> Option<Self> {
        let ended: Vec<_> = runs.iter().filter_map(|run| run.episodes.as_ref()).collect();
        let mean = |of: &dyn Fn(&Totals) -> f32| {
            ended.iter().map(|means| of(means)).sum::<f32>() / ended.len() as f32
        };
        let weights = plan.experiment.weights();
        (!ended.is_empty()).then(|| Self {
            length: mean(&|means| means.length),
            score: mean(&|means| means.score),
            episodic_return: mean(&|means| means.episodic_return(&weights) as f32),
        })
    }

    fn pays_for_ending_since(self, before: Self) -> bool {
        self.length < SHORTENED * before.length
            && self.score <= before.score - SCORE_LOST * before.score.abs()
            && self.episodic_return > before.episodic_return
    }
}

/// Gives hints as training goes, each only once.
#[derive(Clone, Debug, Default)]
pub struct Adviser {
    given: Vec<(HintKind, Option<String>)>,
    measured: Measured,
    /// The highest of the runs', at the latest update.
    entropy: Option<f32>,
}

/// What training has shown since the reward last changed, of means over the runs.
#[derive(Clone, Debug, Default)]
struct Measured {
    updates: u32,
    /// The most that each term's mean size has been in an update.
    term_sizes: Vec<f64>,
    /// The sum over the updates.
    negative_shares: f64,
    longest: Option<Played>,
    /// Updates in a row in which ending early has paid.
    shortened: u32,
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
        self.measured = Measured::default();
        let mut hints = hints(after);
        let environment = &after.environment;
        let outputs = environment.policy_outputs() as f32;
        let (collapsed, remedy) = match environment.is_discrete() {
            true => (COLLAPSED_ENTROPY * outputs.ln(), "Raise `learner.entropy_coef`"),
            // The entropy of a Gaussian is ln(deviation) + ln(2 pi e) / 2.
            false => (outputs * (COLLAPSED_STD.ln() + 1.419), "Set `learner.std_mode` to fixed"),
        };
        // SAC keeps its entropy up by itself, and another reward restarts exploration.
        if new.learner.kind != LearnerKind::Sac
            && before.restarts.exploration == after.restarts.exploration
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
        self.entropy = runs.iter().filter_map(|run| run.entropy).reduce(f32::max);
        let (experiment, measured) = (&plan.experiment, &mut self.measured);
        let mean = |of: &dyn Fn(&Metrics) -> f32| {
            runs.iter().map(|run| f64::from(of(run))).sum::<f64>() / runs.len() as f64
        };
        let negative_share = mean(&|run| run.negative_share);
        measured.updates += 1;
        measured.negative_shares += negative_share;
        measured.term_sizes.resize(experiment.reward.len(), 0.0);
        for (term, most) in measured.term_sizes.iter_mut().enumerate() {
            *most = most.max(mean(&|run| run.term_sizes[term]));
        }

        let mut hints = Vec::new();
        let first = FIRST_STEPS.div_ceil(experiment.horizon()).min(experiment.updates() as u32);
        if measured.updates == first && measured.negative_shares > MOSTLY * f64::from(first) {
            hints.extend(endings_cost_score(plan).then(may_end_on_purpose));
        }
        if let Some(now) = Played::of(plan, runs).filter(|_| plan.can_terminate()) {
            let longest =
                measured.longest.filter(|longest| longest.length > now.length).unwrap_or(now);
            let pays = negative_share > MOSTLY && now.pays_for_ending_since(longest);
            (measured.longest, measured.shortened) =
                (Some(longest), if pays { measured.shortened + 1 } else { 0 });
        }
        if measured.shortened == UPDATES_SHORTENED {
            let message = "The reward is mostly negative, and the agents have learned to end their episodes early, \
                           with no gain in score. Give the unwanted ending a penalty larger than playing on would cost.";
            hints.push(Hint {
                kind: HintKind::MostlyNegative,
                term: None,
                message: message.into(),
            });
        }
        // A bonus that early rollouts never meet may pay most of the return in the end.
        if u64::from(measured.updates) == experiment.updates() {
            let sizes = measured.term_sizes.iter().zip(experiment.weights());
            let evidence = Evidence {
                if_zero: "was always zero in this training, so it has taught nothing.",
                is_zero: measured.term_sizes.iter().map(|size| *size == 0.0).collect(),
                sizes: sizes.map(|(size, weight)| size * weight.abs()).collect(),
            };
            hints.extend(evidence.hints(plan));
        }
        self.only_new(hints)
    }

    fn only_new(&mut self, mut hints: Vec<Hint>) -> Vec<Hint> {
        hints.retain(|hint| !self.given.contains(&(hint.kind, hint.term.clone())));
        self.given.extend(hints.iter().map(|hint| (hint.kind, hint.term.clone())));
        hints
    }
}
