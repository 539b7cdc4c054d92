//! Networks: where their weights lie, the back ends that run their layers, and the optimiser.
//!
//! | Back end | Runs |
//! | --- | --- |
//! | `single` | One sample in an invocation's own memory, for rollouts and views |
//! | `tiled` | Four samples in an invocation, with activations in a buffer, for learning |
//! | `private` | An invocation's samples through its own copy of the weights, for both, on SwiftShader |
//! | `banded` | Seven samples in an invocation, for both, where lavapipe does not keep a network resident |
//! | `resident` | A workgroup's samples with every weight in variables, for both, on lavapipe |
//! | `fused` | A workgroup's samples with their activations in workgroup memory, for both, on GPUs |

pub(crate) mod banded;
mod fused;
mod layers;
mod modules;
pub(crate) mod optimiser;
mod private;
mod resident;
mod single;
mod tensors;
mod tiled;
mod tiles;

use rollick_core::experiment::{self, Activation};

use self::layers::{Layer, Linear};
pub(crate) use self::optimiser::Minibatch;
use crate::runtime::{Kernel, LOAD, Pass, STRIPE, Tuning};

/// Invocations in a workgroup that sums over its members.
pub(crate) const REDUCE_GROUP: u32 = 64;
const MAX_SPLITS: u32 = 128;
const MAX_PARTIALS_BYTES: u32 = 16 << 20;
/// An invocation that shares a slot sums at least this many splits.
const SUMMED_SPLITS: u32 = 8;
/// So many invocations fill a card.
const MAX_SUMMERS: u32 = 1 << 16;
/// A resident split takes as long to load and store as to do about 12 rows.
const RESIDENT_SPLIT_ROWS: u32 = 256;
const MAX_RESIDENT_SPLITS: u32 = 16;
/// A workgroup that holds a network takes this many samples, to be worth loading it.
const HELD_SAMPLES: u32 = 1024;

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

    /// The inputs and outputs of each linear layer.
    fn sides(&self) -> impl Iterator<Item = (usize, usize)> {
        self.layers.iter().filter_map(|layer| match layer {
            experiment::Layer::Linear { inputs, outputs, .. } => Some((*inputs, *outputs)),
            _ => None,
        })
    }
}

/// The most that a run's networks are asked to do.
#[derive(Clone, Copy)]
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
}

/// A run's networks. They have the same kinds of layer, each padded to the widest and to blocks of four,
/// so that one kernel serves them all. `weights.wgsl` describes the layout.
#[derive(Clone)]
pub(crate) struct Networks {
    /// They are in the order of their weights: first those that are trained, and then the copies.
    pub(crate) list: Vec<Network>,
    pub(crate) workload: Workload,
    layers: Vec<Layer>,
    tuning: Tuning,
}

/// What a pass's sizes follow from, as far as this folder needs to know.
pub(crate) trait Model {
    fn networks(&self) -> &Networks;
}

impl Networks {
    pub(crate) fn new(list: Vec<Network>, workload: Workload, tuning: Tuning) -> Self {
        Self { layers: layers::place(&list), list, workload, tuning }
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
        self.list[0].sides().next().map_or(0, |(inputs, _)| inputs)
    }

    /// The most inputs of any network.
    pub(crate) fn input_width(&self) -> usize {
        self.first().input_width as usize
    }

    pub(crate) fn input_blocks(&self) -> u32 {
        self.first().inputs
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

    /// Whether the resident back end runs them, in place of the other two.
    pub(crate) fn are_resident(&self) -> bool {
        self.can_be_held(self.tuning.resident_weights) && resident::is_worthwhile(self)
    }

    /// Whether the private back end runs them, in place of `single` and `tiled`.
    fn are_private(&self) -> bool {
        self.can_be_held(self.tuning.private_weights)
    }

    /// Whether either of those does, so that no activations go through a buffer.
    pub(crate) fn are_held(&self) -> bool {
        self.are_resident() || self.are_private()
    }

    fn can_be_held(&self, most_weights: u32) -> bool {
        // A workgroup holds one network, so its lanes must all belong to one member.
        let is_shared =
            self.workload.members == 0 || self.workload.member_lanes.is_multiple_of(STRIPE);
        self.multiplications() <= most_weights && is_shared && self.norm_blocks() == 0
    }

    /// Whether the banded back end runs them, in place of the tiled one. A band's samples all have one network,
    /// so a population has no use for it.
    pub(crate) fn are_banded(&self) -> bool {
        self.tuning.banded_bytes > 0 && self.workload.members == 0 && !self.are_resident()
    }

    /// Whether the fused back end runs them.
    pub(crate) fn are_fused(&self) -> bool {
        fused::can_run(self)
    }

    /// The workgroup of a kernel that calls `infer_together`.
    pub(crate) fn group(&self) -> u32 {
        match () {
            () if self.are_fused() => self.tuning.block_group,
            () if self.are_resident() => STRIPE,
            () if self.are_private() => private::GROUP,
            () if self.share_a_band() => self.band(),
            () => self.tuning.group,
        }
    }

    /// The samples that such a workgroup has at a time, which are those of its first invocations.
    pub(crate) fn together(&self) -> u32 {
        if self.are_fused() { fused::block_size(self) } else { self.group() }
    }

    /// Gives a kernel that imports `infer_together` its workgroup, and finds its invocations for so many samples.
    /// Its cost must be that of one sample.
    pub(crate) fn share_out(&self, kernel: Kernel, samples: u32) -> (Kernel, u32) {
        let (group, together) = (self.group(), self.together());
        let cost = kernel.cost * f64::from(together) / f64::from(group);
        (kernel.group(group).cost(cost), samples.div_ceil(together) * group)
    }

    /// The rows of activations that each network has room for. Larger minibatches go in chunks.
    pub(crate) fn chunk_rows(&self) -> u32 {
        let Tuning { chunk_bytes, banded_bytes, .. } = self.tuning;
        let bytes = match (self.are_fused(), self.are_banded()) {
            (true, _) => chunk_bytes * fused::CHUNK_FACTOR,
            (_, true) => chunk_bytes.min(banded_bytes),
            _ => chunk_bytes,
        };
        let most = bytes / self.row().bytes(4 * self.workload.stepped) as u32;
        // Bands go in pairs. Otherwise a power of two leaves the usual minibatch sizes with no small chunk at the end.
        let pair = 2 * self.tuning.band_rows;
        let rows =
            if self.are_banded() && most > pair { most / pair * pair } else { 1 << most.ilog2() };
        self.workload.samples.div_ceil(4).min(rows)
    }

    fn chunk_bands(&self) -> u32 {
        self.chunk_rows().div_ceil(self.tuning.band_rows)
    }

    /// The bands that a run has room for. Kernels that only infer need one for each network.
    fn bands(&self) -> u32 {
        let least = if self.are_banded() { self.list.len() as u32 } else { 0 };
        least.max(self.workload.stepped * self.chunk_bands())
    }

    /// The partial sums that a weight's gradient is split into.
    fn splits(&self) -> u32 {
        if self.are_fused() {
            return fused::splits(self);
        }
        if self.are_private() {
            return private::splits(self);
        }
        if self.are_resident() {
            return (self.chunk_rows() / RESIDENT_SPLIT_ROWS).clamp(1, MAX_RESIDENT_SPLITS);
        }
        let most = (MAX_PARTIALS_BYTES / (16 * self.slots())).clamp(1, MAX_SPLITS);
        (self.chunk_rows() / self.tuning.split_rows).clamp(1, most)
    }

    /// The vec4s in the gradient of one optimiser step, with their statistics.
    fn slots(&self) -> u32 {
        self.workload.stepped * (self.size() + 1)
    }

    fn slot_groups(&self) -> u32 {
        self.slots().div_ceil(REDUCE_GROUP / self.summers())
    }

    /// The invocations that share the sum of one slot's splits, where there are too few slots to fill the adapter.
    fn summers(&self) -> u32 {
        // An invocation that owns several slots shares none.
        let most = if self.tuning.span > 1 { 1 } else { REDUCE_GROUP / 4 };
        let wanted = (self.splits() / SUMMED_SPLITS).min(MAX_SUMMERS / self.slots());
        1 << wanted.clamp(1, most).ilog2()
    }
}

/// Dispatches a kernel that calls `infer_together`, on `samples` for each of `rows`. A workgroup owns
/// `args.per_group` of the `args.count` samples.
pub(crate) fn infer(pass: &mut Pass<impl Model>, kernel: Kernel, [samples, rows]: [u32; 2]) {
    let networks = pass.shape.networks();
    let (group, together) = (networks.group(), networks.together());
    let per_group = if networks.are_held() { samples.min(HELD_SAMPLES) } else { together };
    let cost = networks.row_cost() / 2.0 * f64::from(per_group.next_multiple_of(together))
        / f64::from(group);
    let kernel = kernel.group(group).cost(cost).arg("count", samples).arg("per_group", per_group);
    pass.dispatch_groups(kernel, [samples.div_ceil(per_group), rows]);
}
