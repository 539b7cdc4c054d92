//! A network as a list of layers, which the engine and the exporters both walk.

use serde::{Deserialize, Serialize};

use super::Learner;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    Tanh,
    Relu,
}

/// In a run file, a layer's tensors are `NETWORK.NAME.weight` and `NETWORK.NAME.bias`.
#[derive(Clone, Debug, PartialEq)]
pub enum Layer {
    /// A minGRU (Feng and others, 2024), whose tensors are those of two linear layers, `Layer::MEMORY_PARTS`. Each
    /// unit of its hidden state moves towards its candidate, by the sigmoid of its gate. It is a residual
    /// branch: the next linear layer takes the same inputs, and the state is added to its first outputs.
    Memory {
        inputs: usize,
        units: usize,
    },
    Linear {
        name: String,
        inputs: usize,
        outputs: usize,
    },
    LayerNorm {
        name: String,
        width: usize,
    },
    Activation(Activation),
}

impl Layer {
    /// A LayerNorm adds this to the variance.
    pub const NORM_EPSILON: f32 = 1e-6;
    pub const MEMORY_PARTS: [&str; 2] = ["memory.gate", "memory.candidate"];
}

impl Learner {
    /// The normaliser of observations adds this to each variance.
    pub const OBSERVATION_EPSILON: f32 = 1e-8;

    /// The units of the hidden state, which only some learners can have.
    pub fn memory_units(&self) -> usize {
        if self.memory > 0 && self.kind.uses("memory") { self.memory as usize } else { 0 }
    }

    /// Any recurrent layer, and then a multilayer perceptron.
    pub fn actor_layers(&self, inputs: usize, outputs: usize) -> Vec<Layer> {
        let units = self.memory_units();
        let memory = (units > 0).then_some(Layer::Memory { inputs, units });
        memory.into_iter().chain(self.layers(inputs, outputs)).collect()
    }

    /// A multilayer perceptron with this learner's hidden layers. The first has room for any hidden state.
    pub fn layers(&self, mut inputs: usize, outputs: usize) -> Vec<Layer> {
        let linear = |number: usize, inputs, outputs| Layer::Linear {
            name: format!("linear{number}"),
            inputs,
            outputs,
        };
        let mut layers = Vec::new();
        for (number, width) in self.hidden.iter().map(|&width| width as usize).enumerate() {
            let width = if number == 0 { width.max(self.memory_units()) } else { width };
            layers.push(linear(number, std::mem::replace(&mut inputs, width), width));
            if self.kind.spec().policy.has_layer_norm {
                layers.push(Layer::LayerNorm { name: format!("norm{number}"), width });
            }
            layers.push(Layer::Activation(self.activation));
        }
        layers.push(linear(self.hidden.len(), inputs, outputs));
        layers
    }
}
