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
    pub(crate) ending: u32,
    pub(crate) shuffled: u32,
    pub(crate) next_observation: Vec<f32>,
}

impl Sample {
    /// In words: the action, the single numbers and the next observation.
    pub(crate) fn offsets(shape: &Shape) -> [usize; 3] {
        let action_at = shape.plan.observations().next_multiple_of(4);
        let singles_at = action_at + 4 * shape.action_blocks() as usize;
        [action_at, singles_at, singles_at + 8]
    }

    pub(super) fn to_words(&self, shape: &Shape) -> Vec<u32> {
        let [action_at, singles_at, next_at] = Self::offsets(shape);
        let mut words = vec![0; shape.sample_words()];
        let mut put = |at: usize, part: &[u32]| words[at..at + part.len()].copy_from_slice(part);
        let singles = [self.log_prob, self.advantage, self.value, self.next_value, self.reward];
        put(0, cast_slice(&self.observation));
        put(action_at, cast_slice(&self.action));
        put(singles_at, cast_slice(&singles));
        put(singles_at + 5, &[self.ending, self.shuffled]);
        put(next_at, cast_slice(&self.next_observation));
        words
    }

    pub(super) fn from_words(shape: &Shape, words: &[u32]) -> Self {
        let [action_at, singles_at, next_at] = Self::offsets(shape);
        let floats = |at: usize, length: usize| pod_collect_to_vec(&words[at..at + length]);
        let single = |index: usize| f32::from_bits(words[singles_at + index]);
        Self {
            observation: floats(0, shape.plan.observations()),
            action: floats(action_at, shape.plan.environment.action_width()),
            log_prob: single(0),
            advantage: single(1),
            value: single(2),
            next_value: single(3),
            reward: single(4),
            ending: words[singles_at + 5],
            shuffled: words[singles_at + 6],
            next_observation: floats(next_at, shape.plan.observations()),
        }
    }
}
