//! A rollout's sample, in a form that tests can fill and compare.

use rollick_core::environment::Allowed;

use crate::experience::Shape;
pub(crate) use crate::experience::rollout::{BOOTSTRAPPED, GOES_ON, TERMINAL};
use crate::runtime::Layout;

const ESTIMATES: [&str; 4] = ["advantage", "value", "next_value", "reward"];
const MASKS: [&str; 2] = ["allowed", "next_allowed"];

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
    /// With an action mask, before the step and after it.
    pub(crate) allowed: Option<[Allowed; 2]>,
}

impl Sample {
    pub(super) fn fields(&self) -> Vec<(&'static str, Vec<f32>)> {
        let mut fields = vec![
            ("observation", self.observation.clone()),
            ("action", self.action.clone()),
            ("log_prob", vec![self.log_prob]),
            ("ending", vec![f32::from_bits(self.ending)]),
            ("shuffled", vec![f32::from_bits(self.shuffled)]),
            ("reference_log_prob", vec![self.reference_log_prob]),
            ("next_observation", self.next_observation.clone()),
        ];
        let kinds =
            [&[[self.advantage, self.value, self.next_value, self.reward]], &self.costs[..]]
                .concat();
        let each = ESTIMATES.into_iter().enumerate();
        fields.extend(each.map(|(at, name)| (name, kinds.iter().map(|kind| kind[at]).collect())));
        let masks = self.allowed.into_iter().flatten().map(|mask| vec![f32::from_bits(mask.0)]);
        fields.extend(MASKS.into_iter().zip(masks));
        fields
    }

    pub(super) fn read(shape: &Shape, layout: &Layout, record: &[u32]) -> Self {
        let floats = |name| layout.floats(record, name);
        let estimates = |kind: usize| ESTIMATES.map(|name| floats(name)[kind]);
        let [advantage, value, next_value, reward] = estimates(0);
        Self {
            observation: floats("observation")[..shape.plan.observations()].into(),
            action: floats("action")[..shape.plan.environment.action_width()].into(),
            allowed: (shape.plan.environment.action_mask)
                .then(|| MASKS.map(|name| Allowed(layout.whole(record, name)))),
            log_prob: floats("log_prob")[0],
            advantage,
            value,
            next_value,
            reward,
            costs: (1..=shape.plan.experiment.constraint.len()).map(estimates).collect(),
            ending: layout.whole(record, "ending"),
            shuffled: layout.whole(record, "shuffled"),
            reference_log_prob: floats("reference_log_prob")[0],
            next_observation: floats("next_observation")[..shape.plan.observations()].into(),
        }
    }
}
