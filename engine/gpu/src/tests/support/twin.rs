//! The networks and the clipped losses, written plainly in 64 bits.

use std::f64::consts::TAU;

use rollick_core::experiment::{Activation, Learner};

use super::sample::Sample;
use super::{Tensors, mean, variance};

#[derive(Clone)]
pub(crate) struct Twin {
    pub(crate) learner: Learner,
    pub(crate) weights: Tensors,
}

impl Twin {
    /// Each layer's output before its activation.
    pub(crate) fn layers<T: Copy + Into<f64>>(&self, network: &str, inputs: &[T]) -> Vec<Vec<f64>> {
        let (mut inputs, mut state) = self.remembered(network, inputs);
        let mut layers = Vec::new();
        for layer in 0..=self.learner.hidden.len() {
            let mut sums = self.linear(&format!("{network}.linear{layer}"), &inputs);
            sums.iter_mut().zip(state.drain(..)).for_each(|(sum, held)| *sum += held);
            let outputs = self.normalized(&format!("{network}.norm{layer}"), sums);
            inputs = self.activated(&outputs);
            layers.push(outputs);
        }
        layers
    }

    /// With memory, an observation stands for a whole sequence: a hidden state, and then each step since that.
    /// This gives its last step and its last state.
    pub(crate) fn remembered<T: Copy + Into<f64>>(
        &self,
        network: &str,
        inputs: &[T],
    ) -> (Vec<f64>, Vec<f64>) {
        let inputs: Vec<f64> = inputs.iter().map(|&x| x.into()).collect();
        if self.learner.memory == 0 {
            return (inputs, Vec::new());
        }
        let owner = if network == "critic" { "actor" } else { network };
        let (state, steps) = inputs.split_at(self.learner.memory as usize);
        let width = self.weights["actor.memory.gate.weight"].len() / state.len();
        let mut state = state.to_vec();
        for step in steps.chunks(width) {
            let [gates, candidates] = ["gate", "candidate"]
                .map(|part| self.linear(&format!("{owner}.memory.{part}"), step));
            for (unit, held) in state.iter_mut().enumerate() {
                let gate = 1.0 / (1.0 + (-gates[unit]).exp());
                *held = (1.0 - gate) * *held + gate * candidates[unit];
            }
        }
        (steps[steps.len() - width..].into(), state)
    }

    fn linear(&self, name: &str, inputs: &[f64]) -> Vec<f64> {
        let tensor = |part| &self.weights[&format!("{name}.{part}")];
        let weigh = |row: &[f64]| row.iter().zip(inputs).map(|(w, x)| w * x).sum::<f64>();
        let rows = tensor("weight").chunks(inputs.len()).zip(tensor("bias"));
        rows.map(|(row, bias)| weigh(row) + bias).collect()
    }

    /// By the LayerNorm `name`, if there is one.
    fn normalized(&self, name: &str, sums: Vec<f64>) -> Vec<f64> {
        let Some(scales) = self.weights.get(&format!("{name}.weight")) else { return sums };
        let (centre, deviation) = (mean(sums.iter().copied()), (variance(&sums) + 1e-6).sqrt());
        let units = sums.iter().zip(scales).zip(&self.weights[&format!("{name}.bias")]);
        units.map(|((sum, scale), shift)| scale * (sum - centre) / deviation + shift).collect()
    }

    fn activated(&self, sums: &[f64]) -> Vec<f64> {
        let activate = |&x: &f64| match self.learner.activation {
            Activation::Tanh => x.tanh(),
            Activation::Relu => x.max(0.0),
        };
        sums.iter().map(activate).collect()
    }

    pub(crate) fn head<T: Copy + Into<f64>>(&self, network: &str, inputs: &[T]) -> Vec<f64> {
        self.layers(network, inputs).pop().unwrap()
    }

    /// The second head of SAC's actor: its log deviations, before they are clamped.
    pub(crate) fn spreads(&self, observation: &[f32]) -> Vec<f64> {
        let last_hidden = &self.layers("actor", observation)[self.learner.hidden.len() - 1];
        self.linear("actor.spread", &self.activated(last_hidden))
    }

    /// A choice that the sample does not allow is so low that it has no chance.
    pub(crate) fn masked_head(&self, network: &str, sample: &Sample) -> Vec<f64> {
        let is_allowed =
            |choice| sample.allowed.is_none_or(|[allowed, _]| allowed.contains(choice));
        let head = self.head(network, &sample.observation).into_iter().enumerate();
        head.map(|(choice, output)| if is_allowed(choice) { output } else { -1e9 }).collect()
    }

    pub(crate) fn log_prob(&self, sample: &Sample) -> f64 {
        let head = self.masked_head("actor", sample);
        log_prob_and_entropy(&head, self.weights.get("log_std"), &sample.action).0
    }

    pub(crate) fn reference_log_prob(&self, sample: &Sample) -> f64 {
        let head = self.masked_head("reference", sample);
        log_prob_and_entropy(&head, self.weights.get("reference.log_std"), &sample.action).0
    }

    /// Of one sample, with the terms for entropy and bounds.
    pub(crate) fn clipped_loss(
        &self,
        sample: &Sample,
        advantage: f64,
        [low, high]: [f64; 2],
    ) -> f64 {
        let Learner { entropy_coef, bounds_coef, .. } = self.learner;
        let (head, log_stds) = (self.masked_head("actor", sample), self.weights.get("log_std"));
        let (log_prob, entropy) = log_prob_and_entropy(&head, log_stds, &sample.action);
        let ratio = (log_prob - f64::from(sample.log_prob)).exp();
        let gain = (ratio * advantage).min(ratio.clamp(1.0 - low, 1.0 + high) * advantage);
        let overshoot: f64 = head.iter().map(|x| (x.abs() - 1.0).max(0.0).powi(2)).sum();
        f64::from(log_stds.is_some()) * bounds_coef * overshoot - gain - entropy_coef * entropy
    }

    /// The terms of PPO's loss that depend on the actor, with normalised advantages.
    pub(crate) fn actor_loss(&self, minibatch: &[Sample], multipliers: &[f32]) -> f64 {
        let combined = |sample: &Sample| {
            let costs = sample.costs.iter().zip(multipliers);
            let price = costs.map(|([advantage, ..], &multiplier)| {
                f64::from(*advantage) * f64::from(multiplier)
            });
            (f64::from(sample.advantage) - price.sum::<f64>())
                / (1.0 + f64::from(multipliers.iter().sum::<f32>()))
        };
        let raw: Vec<_> = minibatch.iter().map(combined).collect();
        let (count, centre) = (raw.len() as f64, mean(raw.iter().copied()));
        let deviation = (variance(&raw) * count / (count - 1.0)).sqrt();
        mean(minibatch.iter().zip(raw).map(|(sample, raw)| {
            self.clipped_loss(
                sample,
                (raw - centre) / (deviation + 1e-8),
                [self.learner.own.ppo.clip; 2],
            )
        }))
    }

    /// PPO's, summed over the reward and the costs.
    pub(crate) fn critic_loss(&self, minibatch: &[Sample]) -> f64 {
        mean(minibatch.iter().map(|sample| {
            let costs = sample.costs.iter().map(|&[advantage, value, ..]| [advantage, value]);
            let kinds = [[sample.advantage, sample.value]].into_iter().chain(costs);
            let targets = kinds.map(|[advantage, value]| f64::from(advantage) + f64::from(value));
            let values = self.head("critic", &sample.observation).into_iter().zip(targets);
            self.learner.own.ppo.value_coef
                * values.map(|(value, target)| (value - target).powi(2)).sum::<f64>()
        }))
    }
}

fn log_prob_and_entropy(head: &[f64], log_stds: Option<&Vec<f64>>, action: &[f32]) -> (f64, f64) {
    let Some(log_stds) = log_stds else {
        let log_probs = log_softmax(head);
        let entropy = -log_probs.iter().map(|log| log.exp() * log).sum::<f64>();
        return (log_probs[action[0] as usize], entropy);
    };
    let log_scale: f64 = log_stds.iter().map(|log_std| log_std + 0.5 * TAU.ln()).sum();
    let noise = |i: usize| (f64::from(action[i]) - head[i]) / log_stds[i].exp();
    let squares: f64 = (0..head.len()).map(|i| noise(i).powi(2)).sum();
    (-0.5 * squares - log_scale, 0.5 * head.len() as f64 + log_scale)
}

pub(crate) fn log_softmax(logits: &[f64]) -> Vec<f64> {
    let log_total = logits.iter().map(|logit| logit.exp()).sum::<f64>().ln();
    logits.iter().map(|logit| logit - log_total).collect()
}
