//! The sizes that follow from a plan and a kind of adapter: of records, chunks and buffers.

use std::ops::Range;
use std::rc::Rc;

use rollick_core::experiment::{Beginning, Edit, LearnerKind, Rename};
use rollick_core::metrics::Totals;
use rollick_core::{Error, Plan, limits};

use crate::kernel::REDUCE_GROUP;
use crate::network::{Network, blocks};
use crate::records::{FrameHeader, LaneHeader, Run, Settings};
use crate::tuning::{STRIPE, Tuning};

const MAX_SPLITS: u32 = 128;
const MAX_PARTIALS_BYTES: u32 = 16 << 20;
/// A resident split takes as long to load and store as to do about 12 rows.
const RESIDENT_SPLIT_ROWS: u32 = 256;
const MAX_RESIDENT_SPLITS: u32 = 16;
const MAX_LEAD_IN: u32 = 500;
/// As in `pairs.wgsl`.
pub(crate) const HOLD_OUT: u32 = 5;
pub(crate) const CLONING_SAMPLES: u32 = 256;

#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(crate) plan: Plan,
    /// Further variants, whose runs follow those of `plan`. All have its `batch_key`.
    pub(crate) others: Rc<[Plan]>,
    pub(crate) tuning: Tuning,
    pub(crate) network: Network,
}

/// A buffer that a shape needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Settings,
    Runs,
    Weights,
    Optimiser,
    Lanes,
    EvaluationLanes,
    Rollout,
    Replay,
    Pairs,
    Activations,
    Scratch,
}

impl Role {
    pub(crate) const ALL: [Self; 11] = [
        Self::Settings,
        Self::Runs,
        Self::Weights,
        Self::Optimiser,
        Self::Lanes,
        Self::EvaluationLanes,
        Self::Rollout,
        Self::Replay,
        Self::Pairs,
        Self::Activations,
        Self::Scratch,
    ];
}

impl Shape {
    pub(crate) fn new(plan: Plan, tuning: Tuning) -> Self {
        Self { network: Network::new(&plan), plan, others: Rc::default(), tuning }
    }

    pub(crate) fn renamed(&self, rename: &Rename) -> Result<Self, Error> {
        Ok(Self { plan: rename.plan(&self.plan)?, ..self.clone() })
    }

    /// Of one plan or more.
    pub(crate) fn of_all(mut plans: Vec<Plan>, tuning: Tuning) -> Self {
        let others = plans.split_off(1).into();
        Self { others, ..Self::new(plans.remove(0), tuning) }
    }

    pub(crate) fn after(&self, edit: &Edit) -> Result<Self, Error> {
        Ok(Self::of_all(
            self.plans().map(|plan| plan.after(edit)).collect::<Result<_, _>>()?,
            self.tuning,
        ))
    }

    pub(crate) fn plans(&self) -> impl Iterator<Item = &Plan> {
        [&self.plan].into_iter().chain(&*self.others)
    }

    /// Each plan with its runs.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&Plan, Range<usize>)> {
        self.plans().scan(0..0, |runs, plan| {
            *runs = runs.end..runs.end + plan.experiment.seeds as usize;
            Some((plan, runs.clone()))
        })
    }

    /// Each run's plan and seed.
    pub(crate) fn members(&self) -> impl Iterator<Item = (&Plan, u32)> {
        self.plans().flat_map(|plan| {
            (0..plan.experiment.seeds).map(move |run| (plan, plan.experiment.seed + run))
        })
    }

    /// Of every run.
    pub(crate) fn initial_weights(&self) -> Vec<f32> {
        self.plans().flat_map(|plan| self.network.initial_weights(plan)).collect()
    }

    pub(crate) fn runs(&self) -> u32 {
        self.plans().map(|plan| plan.experiment.seeds).sum()
    }

    pub(crate) fn lanes(&self) -> u32 {
        self.plan.experiment.env.count
    }

    pub(crate) fn kind(&self) -> LearnerKind {
        self.plan.experiment.learner.kind
    }

    pub(crate) fn horizon(&self) -> u32 {
        self.plan.experiment.horizon()
    }

    /// In one pass over an update's samples.
    pub(crate) fn minibatches(&self) -> u32 {
        if self.kind() == LearnerKind::Es { 1 } else { self.plan.experiment.learner.minibatches }
    }

    /// The most samples of one optimiser step.
    pub(crate) fn minibatch_size(&self) -> u32 {
        match self.kind() {
            LearnerKind::Sac => self.plan.experiment.learner.minibatch_size,
            LearnerKind::Es => 1,
            _ => self.samples().div_ceil(self.minibatches()),
        }
    }

    /// How many rollouts the replay buffer holds; 0 without one.
    pub(crate) fn replay_rollouts(&self) -> u32 {
        match self.kind() {
            LearnerKind::Sac => self.plan.experiment.learner.replay_size.div_ceil(self.samples()),
            _ => 0,
        }
    }

    /// The most networks of one optimiser step.
    pub(crate) fn stepped(&self) -> u32 {
        self.network.learners_own().len().max(self.network.ensemble().len()) as u32
    }

    /// How many answers there is room for; 0 if no term is learned.
    pub(crate) fn answers(&self) -> u32 {
        if self.plan.experiment.learns_reward() {
            self.plan.experiment.preferences.answers
        } else {
            0
        }
    }

    /// Of both clips of a pair.
    pub(crate) fn pair_steps(&self) -> u32 {
        2 * self.plan.experiment.preferences.clip_steps
    }

    /// As in `pairs.wgsl`.
    pub(crate) fn pair_blocks(&self) -> u32 {
        1 + self.pair_steps() * self.network.first().inputs
    }

    /// As in `clip.wgsl`.
    pub(crate) fn clip_blocks(&self) -> u32 {
        2 + self.plan.experiment.preferences.clip_steps * self.network.first().inputs
    }

    /// The most steps before a clip begins.
    pub(crate) fn lead_in(&self) -> u32 {
        let experiment = &self.plan.experiment;
        experiment.env.max_steps.saturating_sub(experiment.preferences.clip_steps).min(MAX_LEAD_IN)
    }

    pub(crate) fn episodes(&self) -> u32 {
        self.plan.experiment.evaluation.episodes
    }

    /// In one run's rollout. A shape that fits its adapter has fewer than 2^32.
    pub(crate) fn samples(&self) -> u32 {
        self.plan.experiment.steps_per_update().try_into().unwrap_or(u32::MAX)
    }

    pub(crate) fn terms(&self) -> usize {
        self.plan.experiment.reward.len()
    }

    /// The constraints' costs are summed as further terms, with no weight.
    pub(crate) fn terms_and_costs(&self) -> usize {
        self.plan.program.terms().len()
    }

    /// `sums` are those of the terms and then the costs.
    pub(crate) fn totals(&self, score: f32, length: f32, sums: &[f32]) -> Totals {
        let (terms, costs) = sums.split_at(self.terms());
        let costs = self.plan.experiment.constraint.keys().cloned().zip(costs.iter().copied());
        Totals { score, length, terms: terms.into(), costs: costs.collect() }
    }

    pub(crate) fn term_blocks(&self) -> u32 {
        blocks(self.terms_and_costs()).max(1)
    }

    pub(crate) fn action_blocks(&self) -> u32 {
        blocks(self.plan.environment.action_width())
    }

    pub(crate) fn state_blocks(&self) -> u32 {
        blocks(self.plan.environment.state.len())
    }

    /// WGSL has no empty arrays.
    pub(crate) fn memory_slots(&self) -> usize {
        self.plan.memory_slots().max(1)
    }

    /// The most steps that one invocation plays. This bounds a dispatch's time, and keeps clear of
    /// lavapipe 22, which ends an invocation's loops after 65,535 iterations in all.
    pub(crate) fn steps_per_dispatch(&self) -> u32 {
        let looping = 30_000 / (1 + self.plan.environment.work().turns as u32);
        ((1 << 21) / self.step_cost() as u32).min(looping).clamp(1, 128)
    }

    /// Roughly, in floating-point operations, with the policy.
    pub(crate) fn step_cost(&self) -> f64 {
        f64::from(2 * self.network.multiplications()) + self.transition_cost()
    }

    /// The same without it.
    pub(crate) fn transition_cost(&self) -> f64 {
        f64::from(2 * self.network.ensemble().len() as u32 * self.network.multiplications())
            + 4.0 * self.plan.program.ops.len() as f64
            + self.plan.environment.work().step.max(500.0)
    }

    /// Rows of activations that each network has room for. Larger minibatches go in chunks.
    pub(crate) fn chunk_rows(&self) -> u32 {
        let experiment = &self.plan.experiment;
        let taught = [
            (experiment.learns_reward(), experiment.preferences.pairs * self.pair_steps()),
            (experiment.start.from == Beginning::Demonstrations, CLONING_SAMPLES),
        ];
        let sizes = taught.into_iter().filter_map(|(is_used, size)| is_used.then_some(size));
        let wanted = sizes.fold(self.minibatch_size(), u32::max).div_ceil(4);
        let most = self.tuning.chunk_bytes / (self.stepped() * 64 * self.network.row_blocks());
        // A power of two leaves the usual minibatch sizes with no small chunk at the end.
        wanted.min(1 << most.ilog2())
    }

    pub(crate) fn chunk_bands(&self) -> u32 {
        self.chunk_rows().div_ceil(self.tuning.band_rows)
    }

    /// Whether its gradient comes from `resident_loss.wgsl`, and not from tiles.
    pub(crate) fn is_resident(&self) -> bool {
        // A workgroup holds one network, so its lanes must all belong to one member.
        let is_shared = self.network.members == 0
            || self.plan.experiment.learner.group_size.is_multiple_of(STRIPE);
        self.network.multiplications() <= self.tuning.resident_weights
            && is_shared
            && !self.network.is_normed()
    }

    /// Partial sums that a weight's gradient is split into.
    pub(crate) fn splits(&self) -> u32 {
        if self.is_resident() {
            return (self.chunk_rows() / RESIDENT_SPLIT_ROWS).clamp(1, MAX_RESIDENT_SPLITS);
        }
        let most = (MAX_PARTIALS_BYTES / (16 * self.slots())).clamp(1, MAX_SPLITS);
        (self.chunk_rows() / self.tuning.split_rows).clamp(1, most)
    }

    pub(crate) fn split_rows(&self) -> u32 {
        self.chunk_rows().div_ceil(self.splits())
    }

    /// Vec4s in the gradient of one optimiser step, with their statistics.
    pub(crate) fn slots(&self) -> u32 {
        self.stepped() * (self.network.size() + 1)
    }

    pub(crate) fn slot_groups(&self) -> u32 {
        self.slots().div_ceil(REDUCE_GROUP)
    }

    /// Vec4s of `scratch` that one run's learner uses.
    pub(crate) fn learner_scratch(&self) -> u32 {
        let own = match self.kind() {
            LearnerKind::Ppo | LearnerKind::Pqn => self.minibatches(),
            LearnerKind::Grpo => self.lanes(),
            // As in `drawn.wgsl`.
            LearnerKind::Sac => {
                self.minibatch_size() * (5 * self.network.first().inputs + self.action_blocks() + 5)
            }
            LearnerKind::Es => 2 * self.network.members,
        };
        // As in `for_teacher.wgsl` and `teaching/drawn.wgsl`.
        let clips = 2 * limits::CANDIDATE_PAIRS * self.clip_blocks();
        let places = self.plan.experiment.preferences.pairs.max(self.answers() / HOLD_OUT);
        let taught =
            if self.answers() > 0 { clips.max(3 * places * (1 + self.pair_steps())) } else { 0 };
        (self.splits() + 1) * self.slots() + self.slot_groups() + own.max(taught)
    }

    /// Where a lane's state starts, in floats after its header.
    pub(crate) fn lane_state_at(&self) -> usize {
        8 * self.term_blocks() as usize + 5
    }

    /// In 32-bit words, as are the next four.
    pub(crate) fn lane_words(&self) -> usize {
        let rest = self.lane_state_at() + self.state_and_params() + self.memory_slots();
        (size_of::<LaneHeader>() / 4 + rest).next_multiple_of(4)
    }

    pub(crate) fn sample_words(&self) -> usize {
        let singles = if self.plan.experiment.constraint.is_empty() { 2 } else { 6 };
        4 * (2 * self.network.first().inputs + self.action_blocks() + singles) as usize
    }

    /// One transition of the replay buffer.
    pub(crate) fn stored_words(&self) -> usize {
        4 * (2 * self.network.first().inputs + self.action_blocks() + self.term_blocks() + 1)
            as usize
    }

    pub(crate) fn frame_words(&self) -> usize {
        let policy = 2 * self.network.first().inputs + self.network.head().outputs;
        let vectors = 4 * (policy + self.action_blocks() + self.term_blocks()) as usize;
        (size_of::<FrameHeader>() / 4 + vectors + self.state_and_params()).next_multiple_of(4)
    }

    /// One evaluation episode's results.
    pub(crate) fn episode_words(&self) -> usize {
        4 * (1 + self.term_blocks() as usize)
    }

    pub(crate) fn state_and_params(&self) -> usize {
        self.plan.environment.state.len() + self.plan.environment.params.len().max(1)
    }

    pub(crate) fn bytes(&self, role: Role) -> u64 {
        let (lanes, episodes) = (u64::from(self.lanes()), u64::from(self.episodes()));
        let each_run = match role {
            Role::Settings => size_of::<Settings>() as u64,
            Role::Runs => size_of::<Run>() as u64,
            Role::Weights => 4 * self.network.run_size() as u64,
            Role::Optimiser => 2 * 4 * self.network.trained_floats() as u64,
            Role::Lanes => lanes * 4 * self.lane_words() as u64,
            Role::EvaluationLanes => episodes * 4 * self.lane_words() as u64,
            Role::Pairs => 16 * u64::from(self.answers()) * u64::from(self.pair_blocks()),
            Role::Replay => {
                u64::from(self.replay_rollouts())
                    * self.plan.experiment.steps_per_update()
                    * 4
                    * self.stored_words() as u64
            }
            Role::Rollout if matches!(self.kind(), LearnerKind::Sac | LearnerKind::Es) => 0,
            Role::Rollout => {
                self.plan.experiment.steps_per_update() * 4 * self.sample_words() as u64
            }
            Role::Activations if self.is_resident() => 0,
            Role::Activations => {
                64 * u64::from(self.stepped())
                    * u64::from(
                        self.chunk_bands() * self.tuning.band_rows * self.network.row_blocks(),
                    )
            }
            Role::Scratch => {
                let tallies = 2 + 3 * (self.network.first().inputs + 1) + 2 * self.term_blocks();
                (16 * lanes * u64::from(tallies))
                    .max(16 * u64::from(self.learner_scratch()))
                    .max(episodes * 4 * self.episode_words() as u64)
            }
        };
        each_run * u64::from(self.runs())
    }

    /// Refuses a shape with a buffer over `limit` bytes.
    pub(crate) fn check_fits(&self, limit: u64) -> Result<(), Error> {
        let shorter = match self.kind().is_episodic() {
            true => "lower `seeds`, `env.count` or `env.max_steps`",
            false => "lower `seeds`, `env.count` or `learner.horizon`",
        };
        let needs = [
            (Role::Rollout, "the rollout", shorter),
            (Role::Replay, "the replay buffer", "lower `seeds` or `learner.replay_size`"),
            (
                Role::Pairs,
                "the answers",
                "lower `seeds`, `preferences.answers` or `preferences.clip_steps`",
            ),
            (Role::Lanes, "the lanes", "lower `seeds` or `env.count`"),
            (Role::EvaluationLanes, "the evaluation", "lower `seeds` or `evaluation.episodes`"),
            (Role::Optimiser, "the optimiser", "lower `seeds` or `learner.hidden`"),
            (Role::Weights, "the weights", "lower `seeds` or `learner.hidden`"),
            (
                Role::Activations,
                "the activations",
                "lower `seeds` or `learner.hidden`, or raise `learner.minibatches`",
            ),
            (Role::Scratch, "the sums", "lower `seeds`, `env.count` or `learner.hidden`"),
        ];
        match needs.into_iter().find(|(role, ..)| self.bytes(*role) > limit) {
            None => Ok(()),
            Some((role, name, help)) => {
                let (needed, limit) = (self.bytes(role).div_ceil(1 << 20), limit >> 20);
                let message = format!(
                    "{name} would need a buffer of {needed} MiB, and this adapter allows {limit} MiB"
                );
                Err(Error::new(message).with_help(help))
            }
        }
    }
}
