//! The networks and PPO's loss, written plainly in 64 bits.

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
    pub(crate) fn layers(&self, network: &str, observation: &[f32]) -> Vec<Vec<f64>> {
        let activate = |&x: &f64| match self.learner.activation {
            Activation::Tanh => x.tanh(),
            Activation::Relu => x.max(0.0),
        };
        let mut inputs: Vec<f64> = observation.iter().map(|&x| x.into()).collect();
        let mut layers = Vec::new();
        for layer in 0..=self.learner.hidden.len() {
            let tensor = |part| &self.weights[&format!("{network}.linear{layer}.{part}")];
            let weigh = |row: &[f64]| row.iter().zip(&inputs).map(|(w, x)| w * x).sum::<f64>();
            let rows = tensor("weight").chunks(inputs.len()).zip(tensor("bias"));
            let outputs: Vec<_> = rows.map(|(row, bias)| weigh(row) + bias).collect();
            inputs = outputs.iter().map(activate).collect();
            layers.push(outputs);
        }
        layers
    }

    pub(crate) fn head(&self, network: &str, observation: &[f32]) -> Vec<f64> {
        self.layers(network, observation).pop().unwrap()
    }

    pub(crate) fn log_prob(&self, sample: &Sample) -> f64 {
        self.log_prob_and_entropy(&self.head("actor", &sample.observation), &sample.action).0
    }

    fn log_prob_and_entropy(&self, head: &[f64], action: &[f32]) -> (f64, f64) {
        let Some(log_stds) = self.weights.get("log_std") else {
            let log_probs = log_softmax(head);
            let entropy = -log_probs.iter().map(|log| log.exp() * log).sum::<f64>();
            return (log_probs[action[0] as usize], entropy);
        };
        let log_scale: f64 = log_stds.iter().map(|log_std| log_std + 0.5 * TAU.ln()).sum();
        let noise = |i: usize| (f64::from(action[i]) - head[i]) / log_stds[i].exp();
        let squares: f64 = (0..head.len()).map(|i| noise(i).powi(2)).sum();
        (-0.5 * squares - log_scale, 0.5 * head.len() as f64 + log_scale)
    }

    /// The terms of the loss that depend on the actor, with normalised advantages.
    pub(crate) fn actor_loss(&self, minibatch: &[Sample]) -> f64 {
        let Learner { clip, entropy_coef, bounds_coef, .. } = self.learner;
        let raw: Vec<_> = minibatch.iter().map(|sample| f64::from(sample.advantage)).collect();
        let (count, centre) = (raw.len() as f64, mean(raw.iter().copied()));
        let deviation = (variance(&raw) * count / (count - 1.0)).sqrt();
        let has_bounds = f64::from(self.weights.contains_key("log_std"));
        mean(minibatch.iter().zip(raw).map(|(sample, raw)| {
            let head = self.head("actor", &sample.observation);
            let (log_prob, entropy) = self.log_prob_and_entropy(&head, &sample.action);
            let ratio = (log_prob - f64::from(sample.log_prob)).exp();
            let advantage = (raw - centre) / (deviation + 1e-8);
            let gain = (ratio * advantage).min(ratio.clamp(1.0 - clip, 1.0 + clip) * advantage);
            let overshoot: f64 = head.iter().map(|x| (x.abs() - 1.0).max(0.0).powi(2)).sum();
            has_bounds * bounds_coef * overshoot - gain - entropy_coef * entropy
        }))
    }

    pub(crate) fn critic_loss(&self, minibatch: &[Sample]) -> f64 {
        mean(minibatch.iter().map(|sample| {
            let target = f64::from(sample.value) + f64::from(sample.advantage);
            self.learner.value_coef * (self.head("critic", &sample.observation)[0] - target).powi(2)
        }))
    }
}

pub(crate) fn log_softmax(logits: &[f64]) -> Vec<f64> {
    let log_total = logits.iter().map(|logit| logit.exp()).sum::<f64>().ln();
    logits.iter().map(|logit| logit - log_total).collect()
}
