//! Generates the passes of `resident/stripes.wgsl`, with each weight's multiplication written out.
//!
//! Lavapipe spends 12 to 45 instructions on a load or a store, and one on a variable. So here no
//! activation reaches memory, and a workgroup loads each weight once.
//!
//! A pass takes its samples in turns, a few abreast. Layer `n` has these variables:
//!
//! | Name | Holds |
//! | --- | --- |
//! | `out{n}_`, `in{n}_` | Its weights by output, for the way forward, and by input, for the way back |
//! | `bias{n}_` | Its biases, by stripe |
//! | `y{n}_`, `d{n}_` | Its outputs, and the loss's derivatives, by sample of a turn and stripe |
//! | `all_y{n}_`, `all_d{n}_` | Those two, by sample of the workgroup and stripe |
//! | `sum{n}_`, `bias_sum{n}_` | Its gradient: by output in the first layer, and by input in the rest |

mod passes;
mod turn;
mod variables;

use std::cell::Cell;

use super::Networks;
use super::layers::Linear;

/// With more weights between hidden layers, bands are faster, and compile in half the time. A population
/// cannot use them.
const MAX_WIDE_WEIGHTS: u32 = 64 * 64;
/// Each sum is a chain of multiplications, and a processor needs this many side by side to be kept busy.
const CHAINS: u32 = 8;
const MAX_ABREAST: u32 = 4;
/// A turn of several samples has at most this many multiplications of vectors, which are slow to compile.
const MAX_TURN_PRODUCTS: u32 = 1024;
/// A workgroup may take as few samples as this, so that they all belong to one member of a population.
pub(super) const MIN_SAMPLES: u32 = 8;

pub(super) fn is_worthwhile(networks: &Networks) -> bool {
    let wide_weights = 4 * (networks.head().weights_at - networks.first_weights());
    wide_weights <= MAX_WIDE_WEIGHTS || networks.workload.members > 0
}

/// The samples that a workgroup has at a time.
pub(super) fn samples(networks: &Networks) -> u32 {
    let (stripe, workload) = (networks.tuning.stripe, networks.workload);
    let is_shared = workload.members == 0 || workload.member_lanes.is_multiple_of(stripe);
    if is_shared { stripe } else { MIN_SAMPLES }
}

/// The modules that differ from the tiled back end's.
pub(super) fn generated(networks: &Networks, name: &str) -> Option<String> {
    let passes = Passes::of(networks);
    let (imports, code) = match name {
        "infer_together" => ("nn/resident/stripes", passes.forward()),
        "slopes" => ("nn/slopes generated/infer_together", passes.slopes(networks.observations())),
        "backpropagation" => {
            ("nn/resident/backpropagation generated/infer_together", passes.gradient())
        }
        _ => return None,
    };
    Some(format!("#import {imports}\n{code}"))
}

struct Passes {
    hidden: Vec<Linear>,
    head: Linear,
    stripe: u32,
    samples: u32,
    /// The samples of a turn.
    abreast: u32,
    /// How many pins have been written.
    pins: Cell<u32>,
}

impl Passes {
    fn of(networks: &Networks) -> Self {
        let (head, stripe, samples) = (networks.head(), networks.tuning.stripe, samples(networks));
        let widest = (4 * networks.widest_hidden()).div_ceil(stripe);
        let fitting = MAX_TURN_PRODUCTS * stripe / networks.multiplications();
        let abreast = 1 << (CHAINS / widest).min(fitting).clamp(1, MAX_ABREAST).ilog2();
        let hidden = networks.linears().take(head.number).collect();
        Self { hidden, head, stripe, samples, abreast, pins: Cell::new(0) }
    }

    /// The stripes that hold so many blocks of units.
    fn stripes(&self, blocks: u32) -> u32 {
        (4 * blocks).div_ceil(self.stripe)
    }

    /// How many vec4s hold a layer's weights by output.
    fn by_output(&self, layer: Linear) -> u32 {
        self.stripes(layer.outputs) * layer.inputs
    }

    fn by_input(&self, layer: Linear) -> u32 {
        self.stripes(layer.inputs) * layer.outputs
    }
}
