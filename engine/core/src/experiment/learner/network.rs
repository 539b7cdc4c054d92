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
    Linear { name: String, inputs: usize, outputs: usize },
    LayerNorm { name: String, width: usize },
    Activation(Activation),
}

impl Layer {
    /// A LayerNorm adds this to the variance.
    pub const NORM_EPSILON: f32 = 1e-6;
}

impl Learner {
    /// The normaliser of observations adds this to each variance.
    pub const OBSERVATION_EPSILON: f32 = 1e-8;

    /// A multilayer perceptron with this learner's hidden layers.
    pub fn layers(&self, mut inputs: usize, outputs: usize) -> Vec<Layer> {
        let linear = |number: usize, inputs, outputs| Layer::Linear {
            name: format!("linear{number}"),
            inputs,
            outputs,
        };
        let mut layers = Vec::new();
        for (number, width) in self.hidden.iter().map(|&width| width as usize).enumerate() {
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
