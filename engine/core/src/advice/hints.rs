//! Common mistakes in a reward, found from its text.

use crate::expr::{Memory, Op, Program};
use crate::interval::{Interval, Steps, ZERO, output_bounds};
use crate::metrics::{Hint, HintKind};
use crate::number::{compact, grouped, significant};
use crate::{Experiment, Plan};

/// How many times larger than all the others together a term must be.
const DOMINANT: f64 = 100.0;

/// What is known of a reward's steps, by reasoning or by measuring.
pub(super) struct Evidence {
    /// Follows the name of a term that pays nothing.
    pub(super) if_zero: &'static str,
    pub(super) is_zero: Vec<bool>,
    /// Each term's weighted size in a step, or NaN where that is not known.
    pub(super) sizes: Vec<f64>,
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
    if let Some(caveat) = plan.environment.caveats.get(learner.kind.name()) {
        hints.push(Hint { kind: HintKind::UnsuitedLearner, term: None, message: caveat.clone() });
    }
    let annealed = learner.anneal_steps.div_ceil(plan.experiment.steps_per_update());
    // Edits and answers begin the schedule again, whether they have been made or are to come.
    let may_begin_again = plan.restarts.learning > 0
        || !plan.experiment.edit.is_empty()
        || plan.experiment.asks_a_person();
    if (1..updates).contains(&annealed) && !may_begin_again {
        let message = format!(
            "The learning rate is zero after {} steps, so the rest teach nothing. Raise `learner.anneal_steps`.",
            compact(learner.anneal_steps as f64)
        );
        hints.push(Hint { kind: HintKind::IdleSetting, term: None, message });
    }
    hints.extend(short_of_episodes(&plan.experiment));
    let idle: Vec<_> =
        learner.idle_fields().map(|field| format!("`learner.{}`", field.key)).collect();
    if !idle.is_empty() {
        let message = format!("`{}` makes no use of {}.", learner.kind.name(), idle.join(", "));
        hints.push(Hint { kind: HintKind::IdleSetting, term: None, message });
    }
    if learner.kind.uses("kl_coef") && learner.kl_coef > 0.0 && !plan.is_anchored() {
        let message = format!(
            "Without a `[start]`, `{}` has no policy for `learner.kl_coef` to keep close to.",
            learner.kind.name()
        );
        hints.push(Hint { kind: HintKind::IdleSetting, term: None, message });
    }
    if plan.experiment.sharing() > 0.0
        && plan.environment.agents.is_some_and(|seats| seats.team_size() == 1)
    {
        let message = "No agent has a teammate, so `agents.sharing` changes nothing.".into();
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
                "`{}` compares episodes from the same starts, so it learns the same with the potential `{name}` as without.",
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

/// Hindsight plays an episode again from its start, which the replay buffer must still hold.
fn short_of_episodes(Experiment { env, learner, .. }: &Experiment) -> Option<Hint> {
    let copies = u64::from(learner.hindsight_copies());
    let needed = u64::from(env.count) * u64::from(env.max_steps) * (1 + copies);
    (copies > 0 && needed > learner.replay_size.into()).then(|| {
        let message = format!(
            "Hindsight needs whole episodes. Raise `learner.replay_size` to {}, or lower `env.count`.",
            grouped(needed)
        );
        Hint { kind: HintKind::IdleSetting, term: None, message }
    })
}

impl Evidence {
    pub(super) fn hints(&self, plan: &Plan) -> Vec<Hint> {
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
pub(super) fn endings_cost_score(plan: &Plan) -> bool {
    plan.can_terminate() && output_bounds(plan, Steps::Usual)[Program::SCORE].low > 0.0
}

pub(super) fn may_end_on_purpose() -> Hint {
    let message = "The reward is mostly negative, and the agent can end its episode. It may learn to \
                   end it on purpose; a bonus for each step prevents that.";
    Hint { kind: HintKind::MostlyNegative, term: None, message: message.into() }
}
