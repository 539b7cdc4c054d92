//! A run's status, and sums over its latest update.

use rollick_core::limits::TERMS;

use super::Shape;
use crate::runtime::wgsl::constants;
use crate::runtime::{Array, record};

record! {
    struct Run {
        status: u32,
        updates: u32,
        /// These are of the discounted return, over the updates since learning was last restarted.
        return_mean: f32,
        return_variance: f32,
        /// The number, length and score of the episodes that ended.
        episodes: [f32; 4],
        /// The sums of the four statistics of each trained network's loss.
        losses: [[f32; 4]; 6],
        /// Unweighted terms, summed over the episodes that ended, and their sizes, summed over all steps.
        term_sums: [[f32; 4]; TERMS / 4],
        term_sizes: [[f32; 4]; TERMS / 4],
        negative_steps: f32,
        gradient_norm: f32,
        /// The latest evaluation's mean score, and 1 if its results are there to read.
        score: f32,
        evaluated: u32,
        /// The stage of its curriculum.
        stage: u32,
        /// The samples that an update of whole episodes learns from.
        kept: u32,
        /// The rollouts that have gone into the replay buffer since it was emptied.
        replayed: u32,
        reference_kl: f32,
        /// Further figures, which each learner lays out.
        measures: [f32; 4],
        /// Constraints take the last three places of these four vectors, since the first is the reward's.
        multipliers: [f32; 4],
        integrals: [f32; 4],
        /// An episode's cost, smoothed, and the largest that its discounted sum has been.
        costs: [f32; 4],
        cost_sizes: [f32; 4],
        /// The answers about pairs of clips, the held-out ones that prefer a clip, and those of these that
        /// the ensemble orders rightly.
        answers: u32,
        decided: f32,
        agreed: f32,
        /// The fault of the latest evaluation's first faulted episode, or 0.
        fault: u32,
        /// A bit for each slot of the pool that holds a past policy, and the latest one's rating.
        pooled: u32,
        rating: f32,
        exploitability: f32,
        /// With a log, the learner's rewards are divided by this, unless it is 0.
        logged_deviation: f32,
        visited_cells: f32,
        return_cap: f32,
        /// With hindsight, these are the mean reward of the latest copies, and the running mean square of their discounted return.
        hindsight_reward: f32,
        hindsight_square: f32,
        /// The most that each term's mean size has been in a rollout of the replay buffer.
        replayed_sizes: [[f32; 4]; TERMS / 4],
    }
}

/// Each field of a constraint's controller, with the name of its tensor.
pub(super) const CONTROLLER: [(&str, &str); 4] = [
    ("multipliers", "constraint.multiplier"),
    ("integrals", "constraint.integral"),
    ("costs", "constraint.cost"),
    ("cost_sizes", "constraint.scale"),
];

impl Run {
    /// A run that is not training is frozen: no kernel writes its weights or lanes.
    pub(crate) const TRAINING: u32 = 0;
    pub(crate) const REACHED: u32 = 1;
    pub(crate) const BAD_ROLLOUT: u32 = 2;
    pub(crate) const BAD_EVALUATION: u32 = 3;
    pub(crate) const DIVERGED: u32 = 4;
    /// It has had more updates than the others, and joins them when they have caught up.
    pub(crate) const WAITING: u32 = 5;
    pub(crate) const BAD_LABEL: u32 = 6;

    pub(crate) fn statuses() -> String {
        constants! {
            TRAINING = Self::TRAINING,
            REACHED = Self::REACHED,
            BAD_ROLLOUT = Self::BAD_ROLLOUT,
            BAD_EVALUATION = Self::BAD_EVALUATION,
            DIVERGED = Self::DIVERGED,
            WAITING = Self::WAITING,
            BAD_LABEL = Self::BAD_LABEL,
        }
    }

    /// A run's status and its count of updates are in the manifest, and each update makes the rest anew.
    pub(super) fn array(shape: &Shape) -> Array {
        let experiment = &shape.plan.experiment;
        let (replays, constraints) = (shape.replay_rollouts() > 0, experiment.constraint.len());
        let saved: [(_, _, _, &[usize]); 10] = [
            (true, "return_mean", "return.mean", &[]),
            (true, "return_variance", "return.variance", &[]),
            (experiment.has_log(), "logged_deviation", "return.logged_deviation", &[]),
            (!experiment.curriculum.is_empty(), "stage", "curriculum.stage", &[]),
            (shape.plan.pool_size() > 0, "pooled", "standings.filled", &[]),
            (shape.plan.pool_size() > 0, "rating", "standings.latest", &[]),
            (replays, "replayed", "replay.rollouts", &[]),
            (replays, "replayed_sizes", "replay.term_sizes", &[TERMS]),
            (
                experiment.learner.hindsight_copies() > 0,
                "hindsight_square",
                "return.hindsight_square",
                &[],
            ),
            (experiment.learns_reward(), "answers", "pairs.count", &[]),
        ];
        let mut layout = Self::layout();
        for (_, field, tensor, shape) in saved.into_iter().filter(|(is_used, ..)| *is_used) {
            layout = layout.saving(field, 0, tensor, shape);
        }
        for (field, tensor) in CONTROLLER.into_iter().filter(|_| constraints > 0) {
            layout = layout.saving(field, 1, tensor, &[constraints]);
        }
        Array::new("runs", layout).state()
    }

    /// The four statistics of a network's loss, as means over its `steps` of the latest update.
    pub(crate) fn statistics(&self, network: u32, steps: u32) -> [f32; 4] {
        self.losses[network as usize].map(|sum| sum / steps as f32)
    }
}
