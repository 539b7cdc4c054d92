//! One run's policy network on the processor, to look inside it or to act by it. Training never uses this.

use serde::{Deserialize, Serialize};

use crate::experiment::{Activation, Layer, Learner};
use crate::tensors::Tensors;
use crate::{Plan, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Actor {
    normaliser: Option<Normaliser>,
    memory: Option<Memory>,
    operations: Vec<Operation>,
    /// Only the differences between the outputs matter, since they rank choices.
    is_discrete: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Normaliser {
    means: Vec<f32>,
    variances: Vec<f32>,
    clip: f32,
}

/// `weights` has a row for each output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Linear {
    weights: Vec<f32>,
    biases: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Memory {
    gate: Linear,
    candidate: Linear,
    /// The hidden state that the next observation will find.
    state: Vec<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Operation {
    Linear(Linear),
    LayerNorm { scales: Vec<f32>, shifts: Vec<f32> },
    Activation(Activation),
}

/// What a network holds for one observation: its normalised inputs, each hidden layer's units, and its outputs.
pub type Activations = Vec<Vec<f32>>;

type ReadTensor<'a> = &'a dyn Fn(&str, &[usize]) -> Result<Vec<f32>>;

impl Actor {
    /// `weights` are those of one run.
    pub fn new(plan: &Plan, weights: &Tensors) -> Result<Self> {
        Self::read(plan, &|name, shape| {
            Ok(bytemuck::cast_slice(weights.get(name, &[&[1], shape].concat())?).to_vec())
        })
    }

    /// `read` gives the tensor of a name and a shape.
    pub fn read(plan: &Plan, read: ReadTensor) -> Result<Self> {
        let part =
            |name: &str, part: &str, shape: &[usize]| read(&format!("actor.{name}.{part}"), shape);
        let linear = |name: &str, inputs, outputs| {
            let weights = part(name, "weight", &[outputs, inputs])?;
            Result::Ok(Linear { weights, biases: part(name, "bias", &[outputs])? })
        };
        let (mut memory, mut operations) = (None, Vec::new());
        for layer in plan.policy() {
            match layer {
                Layer::Memory { inputs, units } => {
                    let [gate, candidate] =
                        Layer::MEMORY_PARTS.map(|name| linear(name, inputs, units));
                    memory = Some(Memory {
                        gate: gate?,
                        candidate: candidate?,
                        state: vec![0.0; units],
                    });
                }
                Layer::Linear { name, inputs, outputs } => {
                    operations.push(Operation::Linear(linear(&name, inputs, outputs)?))
                }
                Layer::LayerNorm { name, width } => operations.push(Operation::LayerNorm {
                    scales: part(&name, "weight", &[width])?,
                    shifts: part(&name, "bias", &[width])?,
                }),
                Layer::Activation(activation) => operations.push(Operation::Activation(activation)),
            }
        }
        let learner = &plan.experiment.learner;
        let normaliser = || {
            Result::Ok(Normaliser {
                means: read("observation.mean", &[plan.observations()])?,
                variances: read("observation.variance", &[plan.observations()])?,
                clip: learner.observation_clip as f32,
            })
        };
        Ok(Self {
            normaliser: learner.normalize_observations.then(normaliser).transpose()?,
            memory,
            operations,
            is_discrete: plan.environment.is_discrete(),
        })
    }

    pub fn has_memory(&self) -> bool {
        self.memory.is_some()
    }

    /// The same network, once it has seen these further observations of its episode.
    pub fn after<'a>(&self, observations: impl Iterator<Item = &'a [f32]>) -> Self {
        let mut later = self.clone();
        if let Some(memory) = &mut later.memory {
            observations
                .for_each(|one| memory.state = memory.next(&memory.state, &self.normalised(one)));
        }
        later
    }

    /// The outputs for an observation that finds the hidden state `state`, which this moves on.
    pub fn outputs(&self, observation: &[f32], state: &mut [f32]) -> Vec<f32> {
        let inputs = self.normalised(observation);
        if let Some(memory) = &self.memory {
            state.copy_from_slice(&memory.next(state, &inputs));
        }
        self.forward_from(inputs, state.into()).pop().unwrap_or_default()
    }

    pub fn activations(&self, observation: &[f32]) -> Activations {
        self.forward(self.normalised(observation))
    }

    /// The weights from each layer of `Activations` to the next, with a row for each unit of the next.
    pub fn weights(&self) -> impl Iterator<Item = &[f32]> {
        self.operations.iter().filter_map(|operation| match operation {
            Operation::Linear(linear) => Some(linear.weights.as_slice()),
            _ => None,
        })
    }

    /// For each input, how far the outputs would move if it alone were at its usual value: its mean in
    /// training, or 0 without a normaliser.
    pub fn dependence(&self, observation: &[f32]) -> Vec<f32> {
        let inputs = self.normalised(observation);
        let outputs = |inputs| {
            let outputs = self.forward(inputs).pop().unwrap_or_default();
            let level = if self.is_discrete { mean(&outputs) } else { 0.0 };
            Vec::from_iter(outputs.iter().map(|output| output - level))
        };
        let present = outputs(inputs.clone());
        let without = |input: usize| {
            let mut inputs = inputs.clone();
            inputs[input] = 0.0;
            let squares = outputs(inputs).into_iter().zip(&present).map(|(a, b)| (a - b).powi(2));
            squares.sum::<f32>().sqrt()
        };
        (0..inputs.len()).map(without).collect()
    }

    fn normalised(&self, observation: &[f32]) -> Vec<f32> {
        let Some(Normaliser { means, variances, clip }) = &self.normaliser else {
            return observation.to_vec();
        };
        let normalised = |((value, mean), variance): ((&f32, &f32), &f32)| {
            ((value - mean) / (variance + Learner::OBSERVATION_EPSILON).sqrt()).clamp(-clip, *clip)
        };
        observation.iter().zip(means).zip(variances).map(normalised).collect()
    }

    fn forward(&self, values: Vec<f32>) -> Activations {
        let state = self.memory.as_ref().map(|it| it.next(&it.state, &values));
        self.forward_from(values, state.unwrap_or_default())
    }

    /// `state` has already taken in `values`.
    fn forward_from(&self, mut values: Vec<f32>, mut state: Vec<f32>) -> Activations {
        let mut layers = Vec::new();
        for operation in &self.operations {
            let mut results = operation.apply(&values);
            results.iter_mut().zip(state.drain(..)).for_each(|(sum, it)| *sum += it);
            let inputs = std::mem::replace(&mut values, results);
            layers.extend(matches!(operation, Operation::Linear(_)).then_some(inputs));
        }
        layers.push(values);
        layers
    }
}

impl Linear {
    fn apply(&self, values: &[f32]) -> Vec<f32> {
        let output = |(row, bias): (&[f32], &f32)| {
            row.iter().zip(values).fold(*bias, |sum, (weight, value)| sum + weight * value)
        };
        self.weights.chunks(values.len()).zip(&self.biases).map(output).collect()
    }
}

impl Memory {
    fn next(&self, state: &[f32], inputs: &[f32]) -> Vec<f32> {
        let sums = self.gate.apply(inputs).into_iter().zip(self.candidate.apply(inputs));
        let moved = |((gate, candidate), state): ((f32, f32), &f32)| {
            state + (candidate - state) / (1.0 + (-gate).exp())
        };
        sums.zip(state).map(moved).collect()
    }
}

impl Operation {
    fn apply(&self, values: &[f32]) -> Vec<f32> {
        match self {
            Self::Linear(linear) => linear.apply(values),
            Self::LayerNorm { scales, shifts } => {
                let middle = mean(values);
                let squares = Vec::from_iter(values.iter().map(|value| (value - middle).powi(2)));
                let deviation = (mean(&squares) + Layer::NORM_EPSILON).sqrt();
                let output = |((value, scale), shift): ((&f32, &f32), &f32)| {
                    (value - middle) / deviation * scale + shift
                };
                values.iter().zip(scales).zip(shifts).map(output).collect()
            }
            Self::Activation(Activation::Tanh) => values.iter().map(|value| value.tanh()).collect(),
            Self::Activation(Activation::Relu) => {
                values.iter().map(|value| value.max(0.0)).collect()
            }
        }
    }
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_depends_on_the_inputs_that_are_unusual_and_tell_its_choices_apart() {
        // The first input lifts both choices alike, and the last is at its mean.
        let weights = vec![5.0, 1.0, 1.0, 5.0, -1.0, -1.0];
        let normaliser =
            Normaliser { means: vec![0.0, 1.0, 7.0], variances: vec![4.0; 3], clip: 9.0 };
        let actor = Actor {
            normaliser: Some(normaliser),
            memory: None,
            operations: vec![Operation::Linear(Linear { weights, biases: vec![0.0; 2] })],
            is_discrete: true,
        };
        assert_eq!(actor.activations(&[2.0, 5.0, 7.0]), [vec![1.0, 2.0, 0.0], vec![7.0, 3.0]]);
        assert_eq!(actor.dependence(&[2.0, 5.0, 7.0]), [0.0, 8f32.sqrt(), 0.0]);
    }
}
