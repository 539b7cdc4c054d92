//! The twin of `Sample` in `sample.wgsl`.

use bytemuck::{cast_slice, pod_collect_to_vec};

use crate::shape::Shape;

pub(crate) const GOES_ON: u32 = 0;
pub(crate) const TERMINAL: u32 = 1;
pub(crate) const BOOTSTRAPPED: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    pub(crate) observation: Vec<f32>,
    pub(crate) action: Vec<f32>,
    pub(crate) log_prob: f32,
    pub(crate) advantage: f32,
    pub(crate) value: f32,
    pub(crate) next_value: f32,
    pub(crate) reward: f32,
    /// For each constraint, the same four numbers of its cost.
    pub(crate) costs: Vec<[f32; 4]>,
    pub(crate) ending: u32,
    pub(crate) shuffled: u32,
    pub(crate) reference_log_prob: f32,
    pub(crate) next_observation: Vec<f32>,
}

impl Sample {
    pub(crate) const FIELDS: [&str; 10] = [
        "action",
        "log_prob",
        "advantage",
        "value",
        "next_value",
        "reward",
        "ending",
        "shuffled",
        "reference_log_prob",
        "next_observation",
    ];

    /// Of `FIELDS`, in words.
    pub(crate) fn offsets(shape: &Shape) -> [usize; 10] {
        let paid = if shape.plan.experiment.constraint.is_empty() { 1 } else { 4 };
        let (observation, action) = (shape.network.first().inputs, shape.action_blocks());
        let sizes_before = [4 * observation, 4 * action, paid, paid, paid, paid, paid, 1, 1, 1];
        let mut at = 0;
        let mut offsets = sizes_before.map(|size| {
            at += size as usize;
            at
        });
        offsets[9] = at.next_multiple_of(4);
        offsets
    }

    pub(super) fn to_words(&self, shape: &Shape) -> Vec<u32> {
        let [action_at, log_prob_at, paid_at @ .., ending_at, _, _, next_at] = Self::offsets(shape);
        let mut words = vec![0; shape.sample_words()];
        let mut put = |at: usize, part: &[u32]| words[at..at + part.len()].copy_from_slice(part);
        put(0, cast_slice(&self.observation));
        put(action_at, cast_slice(&self.action));
        put(log_prob_at, &[self.log_prob.to_bits()]);
        let reward = [self.advantage, self.value, self.next_value, self.reward];
        for (kind, numbers) in [&reward].into_iter().chain(&self.costs).enumerate() {
            for (at, number) in paid_at.iter().zip(numbers) {
                put(at + kind, &[number.to_bits()]);
            }
        }
        put(ending_at, &[self.ending, self.shuffled, self.reference_log_prob.to_bits()]);
        put(next_at, cast_slice(&self.next_observation));
        words
    }

    pub(super) fn from_words(shape: &Shape, words: &[u32]) -> Self {
        let [action_at, log_prob_at, paid_at @ .., ending_at, shuffled_at, reference_at, next_at] =
            Self::offsets(shape);
        let floats = |at: usize, length: usize| pod_collect_to_vec(&words[at..at + length]);
        let paid = |kind: usize| paid_at.map(|at| f32::from_bits(words[at + kind]));
        let [advantage, value, next_value, reward] = paid(0);
        Self {
            observation: floats(0, shape.plan.observations()),
            action: floats(action_at, shape.plan.environment.action_width()),
            log_prob: f32::from_bits(words[log_prob_at]),
            advantage,
            value,
            next_value,
            reward,
            costs: (1..=shape.plan.experiment.constraint.len()).map(paid).collect(),
            ending: words[ending_at],
            shuffled: words[shuffled_at],
            reference_log_prob: f32::from_bits(words[reference_at]),
            next_observation: floats(next_at, shape.plan.observations()),
        }
    }
}
