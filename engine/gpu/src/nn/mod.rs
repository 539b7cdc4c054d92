//! Networks: where their weights lie, the back ends that run their layers, and the optimiser.

mod back_end;
pub(crate) mod banded;
mod fused;
mod layers;
mod memory;
mod modules;
pub(crate) mod optimiser;
mod private;
mod resident;
mod single;
mod tensors;
mod tiled;
mod tiles;

use rollick_core::experiment::{self, Activation};

pub(crate) use self::back_end::{BackEnd, infer};
use self::layers::{Layer, Linear};
use self::memory::Cell;
pub(crate) use self::optimiser::Minibatch;
use crate::runtime::{LOAD, Tuning};

/// Invocations in a workgroup that sums over its members.
pub(crate) const REDUCE_GROUP: u32 = 64;

#[derive(Clone)]
pub(crate) struct Network {
    /// Its tensors' names start with this. In capitals, it is WGSL's constant for the network's number.
    pub(crate) name: &'static str,
    pub(crate) layers: Vec<experiment::Layer>,
    /// The size of its last layer's weights at the start.
    pub(crate) head_gain: f64,
    /// The name of the tensors of the second half of its outputs, if those have their own.
    pub(crate) second_head: Option<&'static str>,
    /// Numbers that it learns beside its layers, in the place of log deviations: the name of their tensor,
    /// how many there are, and what they start as.
    pub(crate) parameters: Option<(&'static str, usize, f64)>,
    /// The network that it starts as a copy of. The optimiser leaves such a copy alone.
    pub(crate) original: Option<u32>,
}

impl Network {
    pub(crate) fn new(name: &'static str, layers: Vec<experiment::Layer>, head_gain: f64) -> Self {
        Self { name, layers, head_gain, second_head: None, parameters: None, original: None }
    }

    fn inputs(&self) -> usize {
        self.sides().next().map_or(0, |(inputs, _)| inputs)
    }

    /// The inputs and outputs of each linear layer.
    fn sides(&self) -> impl Iterator<Item = (usize, usize)> {
        self.layers.iter().filter_map(|layer| match layer {
            experiment::Layer::Linear { inputs, outputs, .. } => Some((*inputs, *outputs)),
            _ => None,
        })
    }
}

/// The most that a run's networks are asked to do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Workload {
    /// The networks and the samples of one optimiser step.
    pub(crate) stepped: u32,
    pub(crate) samples: u32,
    /// Whether its steps come in epochs, with no other kernel between them.
    pub(crate) has_epochs: bool,
    /// Copies of the first network, which follow the others and are made anew for each update.
    pub(crate) members: u32,
    /// How many neighbouring lanes share a member.
    pub(crate) member_lanes: u32,
    /// Slots for past copies of the first network, each with its normaliser.
    pub(crate) pool: u32,
    /// The normalised inputs that follow the first network's, and that only a critic takes.
    pub(crate) privileged: usize,
}

/// A run's networks. They have the same kinds of layer, each padded to the widest and to blocks of four,
/// so that one kernel serves them all. `weights.wgsl` describes the layout.
#[derive(Clone)]
pub(crate) struct Networks {
    /// They are in the order of their weights: first those that are trained, and then the copies.
    pub(crate) list: Vec<Network>,
    pub(crate) workload: Workload,
    pub(crate) back_end: BackEnd,
    cell: Cell,
    layers: Vec<Layer>,
    tuning: Tuning,
}

/// What a pass's sizes follow from, as far as this folder needs to know.
pub(crate) trait Model {
    fn networks(&self) -> &Networks;
}

impl Networks {
    pub(crate) fn new(list: Vec<Network>, workload: Workload, tuning: Tuning) -> Self {
        let cell = Cell::of(&list);
        let layers = layers::place(&list, cell);
        let networks = Self { list, workload, back_end: BackEnd::Tiled, cell, layers, tuning };
        Self { back_end: BackEnd::of(&networks), ..networks }
    }

    fn linears(&self) -> impl DoubleEndedIterator<Item = Linear> {
        self.layers.iter().filter_map(Layer::linear)
    }

    fn first(&self) -> Linear {
        self.linears().next().expect("a network has a linear layer")
    }

    fn head(&self) -> Linear {
        self.linears().next_back().expect("a network has a linear layer")
    }

    /// The inputs of the first network, which are all observed.
    fn observations(&self) -> usize {
        self.list[0].inputs()
    }

    /// The most inputs of any network.
    pub(crate) fn input_width(&self) -> usize {
        self.first().input_width as usize
    }

    pub(crate) fn input_blocks(&self) -> u32 {
        self.first().inputs
    }

    /// The blocks of the hidden state, or 0 without one.
    pub(crate) fn memory_blocks(&self) -> u32 {
        self.cell.blocks()
    }

    /// The blocks that a first linear layer takes: the inputs, and then the hidden state.
    pub(crate) fn feature_blocks(&self) -> u32 {
        self.input_blocks() + self.memory_blocks()
    }

    pub(crate) fn head_blocks(&self) -> u32 {
        self.head().outputs
    }

    fn is_relu(&self) -> bool {
        self.list[0].layers.contains(&experiment::Layer::Activation(Activation::Relu))
    }

    fn log_std_at(&self) -> u32 {
        self.head().biases_at + self.head().outputs
    }

    /// The blocks of all LayerNorms' scales and shifts.
    fn norm_blocks(&self) -> u32 {
        self.layers.iter().map(Layer::norm_blocks).sum()
    }

    /// The vec4s of one network.
    pub(crate) fn size(&self) -> u32 {
        self.log_std_at() + self.head().outputs + self.norm_blocks()
    }

    /// How many networks the optimiser changes.
    pub(crate) fn trained(&self) -> u32 {
        self.list.iter().filter(|network| network.original.is_none()).count() as u32
    }

    /// The multiplications of one sample's forward pass, padding included.
    pub(crate) fn multiplications(&self) -> u32 {
        4 * self.first().biases_at
    }

    /// The floating-point operations of one sample's forward pass through each of these, without padding.
    pub(crate) fn flops(&self, networks: impl IntoIterator<Item = u32>) -> f64 {
        let sides = networks.into_iter().flat_map(|number| self.list[number as usize].sides());
        sides.map(|(inputs, outputs)| (2 * inputs * outputs) as f64).sum()
    }

    /// Roughly what it costs to take a row of four samples forward.
    pub(crate) fn row_cost(&self) -> f64 {
        f64::from(8 * self.multiplications()) + 32.0 * LOAD
    }
}
