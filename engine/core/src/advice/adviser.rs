//! The hints that hold as training goes: those of the text, and those that only training can show.

use super::hints::{Evidence, endings_cost_score, hints, may_end_on_purpose};
use crate::Plan;
use crate::experiment::Rename;
use crate::metrics::{Hint, HintKind, Metrics, Totals};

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

#[derive(Clone, Debug, Default)]
pub struct Adviser {
    of_text: Vec<Hint>,
    measured: Measured,
    /// The highest of the runs', at the latest update.
    entropy: Option<f32>,
}

/// What training has shown since the reward last changed, of means over the runs.
#[derive(Clone, Debug, Default)]
struct Measured {
    hints: Vec<Hint>,
    updates: u32,
    /// The most that each term's mean size has been in an update.
    term_sizes: Vec<f64>,
    /// The sum over the updates.
    negative_shares: f64,
    longest: Option<Played>,
    /// Updates in a row in which ending early has paid.
    shortened: u32,
}

impl Measured {
    /// A hint keeps its words while it holds, so that a figure in it does not make it news again.
    fn give(&mut self, hint: Hint) {
        if !self.hints.iter().any(|given| given.is_like(&hint)) {
            self.hints.push(hint);
        }
    }

    fn withdraw(&mut self, kind: HintKind) {
        self.hints.retain(|hint| hint.kind != kind);
    }
}

impl Adviser {
    /// Those that hold now.
    pub fn hints(&self) -> Vec<Hint> {
        let is_further = |hint: &&Hint| !self.of_text.iter().any(|given| given.is_like(hint));
        self.of_text.iter().chain(self.measured.hints.iter().filter(is_further)).cloned().collect()
    }

    pub fn loaded(&mut self, plan: &Plan) {
        self.of_text = hints(plan);
    }

    pub fn rename(&mut self, rename: &Rename) {
        let all = self.of_text.iter_mut().chain(&mut self.measured.hints);
        for hint in all.filter(|hint| hint.term.as_ref() == Some(&rename.old)) {
            (hint.term, hint.message) = (Some(rename.new.clone()), rename.text(&hint.message));
        }
    }

    pub fn edited(&mut self, before: &Plan, after: &Plan) {
        self.loaded(after);
        let (old, new) = (&before.experiment, &after.experiment);
        if (&old.reward, &old.env, &old.end) == (&new.reward, &new.env, &new.end) {
            return;
        }
        self.measured = Measured::default();
        // Another reward restarts exploration, and other learners keep it up by themselves.
        if new.learner.kind.uses("entropy_coef")
            && before.restarts.exploration == after.restarts.exploration
            && self.has_collapsed(after)
        {
            let remedy = match after.environment.is_discrete() {
                true => "Raise `learner.entropy_coef`",
                false => "Set `learner.std_mode` to fixed",
            };
            let message = format!(
                "The policy has almost stopped exploring, so it may not discover what this edit pays for. \
                 {remedy}, or restart."
            );
            self.measured.give(Hint { kind: HintKind::Collapsed, term: None, message });
        }
    }

    fn has_collapsed(&self, plan: &Plan) -> bool {
        let outputs = plan.environment.policy_outputs() as f32;
        let collapsed = match plan.environment.is_discrete() {
            // A mask may leave as few as two choices wherever there is a choice at all.
            true if plan.environment.action_mask => COLLAPSED_ENTROPY * 2f32.ln(),
            true => COLLAPSED_ENTROPY * outputs.ln(),
            // The entropy of a Gaussian is ln(deviation) + ln(2 pi e) / 2.
            false => outputs * (COLLAPSED_STD.ln() + 1.419),
        };
        self.entropy.is_some_and(|entropy| entropy < collapsed)
    }

    /// Takes one update's metrics, of the runs that are still training.
    pub fn observe(&mut self, plan: &Plan, runs: &[&Metrics]) {
        self.entropy = runs.iter().filter_map(|run| run.entropy).reduce(f32::max);
        if !self.has_collapsed(plan) {
            self.measured.withdraw(HintKind::Collapsed);
        }
        self.measured.updates += 1;
        self.measured.observe_endings(plan, runs);
        self.measured.observe_terms(plan, runs);
    }
}

fn mean(runs: &[&Metrics], of: impl Fn(&Metrics) -> f32) -> f64 {
    runs.iter().map(|run| f64::from(of(run))).sum::<f64>() / runs.len() as f64
}

impl Measured {
    fn observe_endings(&mut self, plan: &Plan, runs: &[&Metrics]) {
        let (experiment, negative_share) = (&plan.experiment, mean(runs, |run| run.negative_share));
        self.negative_shares += negative_share;
        let first = FIRST_STEPS.div_ceil(experiment.horizon()).min(experiment.updates() as u32);
        if self.updates == first
            && self.negative_shares > MOSTLY * f64::from(first)
            && endings_cost_score(plan)
        {
            self.give(may_end_on_purpose());
        }
        if let Some(now) = Played::of(plan, runs).filter(|_| plan.can_terminate()) {
            let longest = self.longest.filter(|longest| longest.length > now.length).unwrap_or(now);
            let pays = negative_share > MOSTLY && now.pays_for_ending_since(longest);
            if self.shortened >= UPDATES_SHORTENED && !pays {
                self.withdraw(HintKind::MostlyNegative);
            }
            (self.longest, self.shortened) =
                (Some(longest), if pays { self.shortened + 1 } else { 0 });
        }
        if self.shortened == UPDATES_SHORTENED {
            let message = "The reward is mostly negative, and the agents have learned to end their episodes early, \
                           with no gain in score. Give the unwanted ending a penalty larger than playing on would cost.";
            self.give(Hint { kind: HintKind::MostlyNegative, term: None, message: message.into() });
        }
        if negative_share < 0.5 {
            self.withdraw(HintKind::MostlyNegative);
        }
    }

    fn observe_terms(&mut self, plan: &Plan, runs: &[&Metrics]) {
        let experiment = &plan.experiment;
        self.term_sizes.resize(experiment.reward.len(), 0.0);
        for (term, most) in self.term_sizes.iter_mut().enumerate() {
            *most = most.max(mean(runs, |run| run.term_sizes[term]));
        }
        // A bonus that early rollouts never meet may pay most of the return in the end, so a hint about a
        // term is given only at the last update. Training that goes on from there may disprove it.
        let is_last = u64::from(self.updates) == experiment.updates();
        if !is_last && self.hints.iter().all(|hint| hint.term.is_none()) {
            return;
        }
        let sizes = self.term_sizes.iter().zip(experiment.weights());
        // The sizes are of real steps, and hindsight's copies may have been paid.
        let is_all_seen = experiment.learner.hindsight_copies() == 0;
        let evidence = Evidence {
            if_zero: "was always zero in this training, so it has taught nothing.",
            is_zero: self.term_sizes.iter().map(|size| is_all_seen && *size == 0.0).collect(),
            sizes: sizes.map(|(size, weight)| size * weight.abs()).collect(),
        };
        let holding = evidence.hints(plan);
        self.hints
            .retain(|hint| hint.term.is_none() || holding.iter().any(|one| one.is_like(hint)));
        if is_last {
            holding.into_iter().for_each(|hint| self.give(hint));
        }
    }
}
