//! The layers that the back ends run, with the places of their weights and of their activations.
//! An activation function is no layer here: the layer before it applies it. Nor is the memory, whose hidden
//! state comes to a back end after the inputs, and which the first layer adds to its sums.

use rollick_core::experiment;

use super::{Cell, Network};
use crate::runtime::wgsl::blocks;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Linear(Linear),
    LayerNorm(LayerNorm),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Linear {
    /// Linear layers count from 0.
    pub(super) number: usize,
    /// These are the most units that any network has.
    pub(super) input_width: u32,
    pub(super) output_width: u32,
    /// These are in blocks.
    pub(super) inputs: u32,
    pub(super) outputs: u32,
    /// These are in vec4s from the network's start.
    pub(super) weights_at: u32,
    pub(super) biases_at: u32,
    /// These are in blocks from a row's start.
    pub(super) inputs_at: u32,
    pub(super) outputs_at: u32,
    pub(super) derivatives_at: u32,
    /// So many blocks of its sums have the hidden state added to them.
    pub(super) remembered: u32,
    pub(super) is_activated: bool,
}

/// It changes the outputs of a linear layer in place, and then applies the activation function.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct LayerNorm {
    pub(super) of: Linear,
    /// Where its scales and then its shifts are, in blocks among those of all LayerNorms.
    pub(super) at: u32,
}

impl Layer {
    pub(super) fn linear(&self) -> Option<Linear> {
        if let Self::Linear(linear) = self { Some(*linear) } else { None }
    }

    pub(super) fn norm_blocks(&self) -> u32 {
        if let Self::LayerNorm(norm) = self { 2 * norm.of.outputs } else { 0 }
    }
}

impl Linear {
    /// What a block of its sums starts as, or one unit of that: `bias`, and in the first layer any `state`. All are WGSL.
    pub(super) fn start(self, bias: String, block: &str, state: &str) -> String {
        match self.remembered {
            0 => bias,
            blocks => format!("({bias} + select(vec4f(0.0), {state}, {block} < {blocks}u))"),
        }
    }

    /// Where it keeps the weights from one block of inputs to one of outputs, as WGSL.
    pub(super) fn block_at(self, output: &str, input: &str) -> String {
        format!("{}u + 4u * ({output} * {}u + {input})", self.weights_at, self.inputs)
    }
}

pub(super) fn place(networks: &[Network], cell: Cell) -> Vec<Layer> {
    let mut widest: Vec<_> = networks[0].sides().collect();
    for (number, (inputs, outputs)) in networks.iter().flat_map(|one| one.sides().enumerate()) {
        widest[number] = (widest[number].0.max(inputs), widest[number].1.max(outputs));
    }
    let units: u32 = widest.iter().map(|&(_, outputs)| blocks(outputs)).sum();
    let matrices: u32 =
        widest.iter().map(|&(inputs, outputs)| 4 * blocks(inputs) * blocks(outputs)).sum();

    let (mut layers, mut last) = (
        Vec::new(),
        Linear { weights_at: cell.size(), biases_at: cell.size() + matrices, ..Linear::default() },
    );
    for layer in &networks[0].layers {
        match (layer, layers.last_mut()) {
            (experiment::Layer::Linear { .. }, _) => {
                let number = layers.iter().filter_map(Layer::linear).count();
                let (input_width, output_width) = widest[number];
                let outputs_at = last.outputs_at + blocks(input_width);
                last = Linear {
                    number,
                    input_width: input_width as u32,
                    output_width: output_width as u32,
                    inputs: blocks(input_width),
                    outputs: blocks(output_width),
                    weights_at: last.weights_at + 4 * last.inputs * last.outputs,
                    biases_at: last.biases_at + last.outputs,
                    inputs_at: last.outputs_at,
                    outputs_at,
                    derivatives_at: outputs_at + units,
                    remembered: if number == 0 { cell.blocks() } else { 0 },
                    is_activated: false,
                };
                layers.push(Layer::Linear(last));
            }
            (experiment::Layer::LayerNorm { width, .. }, _) => {
                assert_eq!(*width as u32, last.output_width, "a LayerNorm cannot be padded");
                let at = layers.iter().map(Layer::norm_blocks).sum();
                layers.push(Layer::LayerNorm(LayerNorm { of: last, at }));
            }
            (experiment::Layer::Activation(_), Some(Layer::Linear(linear))) => {
                linear.is_activated = true
            }
            (experiment::Layer::Activation(_) | experiment::Layer::Memory { .. }, _) => {}
        }
    }
    layers
}
