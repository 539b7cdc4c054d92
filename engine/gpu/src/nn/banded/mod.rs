//! The back end for networks that lavapipe cannot keep resident. A workgroup takes a band of samples through
//! the layers, and a second kernel sums the weights' gradients.
//!
//! Lavapipe takes as long to load or store a value for each invocation as to do 30 to 60 multiplications, but a load
//! that they all share hides behind eight. So an invocation has eight samples, and holds as many of a layer's inputs
//! for each as about fit a processor's first cache. What must go through a buffer goes in pairs.

mod gradients;
mod matrix;
mod passes;
mod sweep;

use super::layers::Linear;
use super::{BackEnd, Minibatch, Model, Networks};
use crate::runtime::wgsl::constants;
use crate::runtime::{Kernel, Pass, Tuning, chunks};

/// With more vec4s for a band, `together.wgsl` would pass lavapipe's 32 kB of workgroup memory.
const MAX_EXCHANGED: u32 = 2000;

/// The modules that differ from the tiled back end's.
pub(super) fn generated(networks: &Networks, name: &str) -> Option<String> {
    let (imports, code) = match name {
        "forward" => {
            let forward = passes::forward(networks, |layer| passes::places_in_row(networks, layer));
            ("nn/banded/bands nn/banded/layer_norm", forward)
        }
        "infer_together" if networks.share_a_band() => {
            ("nn/banded/together nn/banded/layer_norm", together(networks))
        }
        "slopes" => ("generated/forward", passes::slopes(networks)),
        "backpropagation" => {
            ("nn/banded/backpropagation generated/forward", passes::backward(networks))
        }
        "layer_gradients" => return Some(gradients::layer_gradients(networks)),
        _ => return None,
    };
    Some(format!("#import {imports}\n{code}"))
}

/// The pass of `together.wgsl`. It keeps nothing, so layers take turns in two places.
fn together(networks: &Networks) -> String {
    let widest = networks.widest_hidden();
    let places = if networks.head().number > 2 || networks.norm_blocks() > 0 { 2 } else { 1 };
    let place = |layer: Linear| format!("{}u", (layer.number as u32 + 1) % places * widest);
    // A rollout is a small part of an update, and is the slowest kernel to compile.
    let singly = Networks { tuning: Tuning { abreast: 1, ..networks.tuning }, ..networks.clone() };
    constants!(SPILLED_BLOCKS = places * widest)
        + &passes::forward(&singly, |layer| [place(layer), place(layer)])
}

impl Networks {
    /// Whether `infer_together` takes a workgroup's samples as one band.
    pub(super) fn share_a_band(&self) -> bool {
        let exchanged = self.feature_blocks().max(self.head_blocks());
        self.back_end == BackEnd::Banded && exchanged * self.band() <= MAX_EXCHANGED
    }

    /// The blocks of the widest hidden layer.
    pub(super) fn widest_hidden(&self) -> u32 {
        self.linears()
            .skip(1)
            .map(|layer| layer.inputs)
            .max()
            .expect("a network has a hidden layer")
    }

    /// At most how many turns the loops over units take, for one sample of a rollout.
    pub(crate) fn unit_turns(&self) -> u32 {
        let units: u32 = self.linears().map(|layer| 4 * layer.outputs).sum();
        // A wide product goes over its results once for each tile of its operands.
        let sweeps = match self.back_end {
            BackEnd::Banded => 1 + self.widest_hidden().div_ceil(self.tuning.held_blocks),
            _ => 0,
        };
        self.memory_blocks() + sweeps * units
    }

    /// The samples of a band.
    pub(super) fn band(&self) -> u32 {
        4 * self.tuning.band_rows
    }

    /// The slots that a band sums by itself. See `sums.wgsl`.
    fn band_sums(&self) -> u32 {
        self.size() + 1 - (self.head().weights_at - self.first_weights())
    }

    /// The blocks of a row that make room for those, at a pair for each number.
    pub(super) fn band_sum_blocks(&self) -> u32 {
        if self.back_end == BackEnd::Banded {
            (2 * self.band_sums()).div_ceil(self.band())
        } else {
            0
        }
    }

    /// The vec4s of the first layer's weights, with those of any memory before them.
    pub(super) fn first_weights(&self) -> u32 {
        self.first().weights_at + 4 * self.first().inputs * self.first().outputs
    }

    /// Roughly what an invocation pays to take its samples forward.
    fn band_cost(&self) -> f64 {
        self.row_cost() * f64::from(self.tuning.band_rows) / f64::from(self.tuning.stripe)
    }
}

/// Dispatches a kernel of `bands.wgsl` on `samples` for each of `rows`, as many at a time as there is room for.
/// It is given `args.count` of the `args.size` samples from `args.first`, and `args.bands` of room for each row.
pub(crate) fn infer(pass: &mut Pass<impl Model>, kernel: Kernel, [samples, rows]: [u32; 2]) {
    let networks = pass.shape.networks();
    let (band, bands) = (networks.band(), networks.bands() / rows);
    let kernel =
        kernel.group(networks.tuning.stripe).cost(networks.band_cost()).arg("size", samples);
    for (first, count) in chunks(0..samples, bands * band) {
        let flops = kernel.flops * f64::from(count) / f64::from(samples);
        let chunk = kernel.clone().arg("first", first).arg("count", count).arg("bands", bands);
        pass.dispatch_groups(chunk.flops(flops), [count.div_ceil(band), rows]);
    }
}

/// Adds a chunk's gradient to the partial sums. `flops` are those of its way forward.
pub(super) fn differentiate(
    pass: &mut Pass<impl Model>,
    loss: Kernel,
    minibatch: &Minibatch,
    (first, count): (u32, u32),
    flops: f64,
) {
    let shape = pass.shape.clone();
    let (networks, rows) = (shape.networks(), minibatch.networks.len() as u32);
    let (bands, splits) = (count.div_ceil(networks.band()), networks.splits());
    let loss = loss.group(networks.tuning.stripe).cost(2.0 * networks.band_cost());
    pass.dispatch_groups(loss.flops(2.0 * flops), [bands, rows]);

    let (tiles, jobs) = gradients::jobs(networks);
    let cost = networks.band_cost() * f64::from(bands.div_ceil(splits)) / f64::from(tiles.max(1));
    let sums = minibatch.chunk(Kernel::new("nn/banded/weight_gradients"), (first, count));
    pass.dispatch_groups(
        sums.group(networks.tuning.stripe).cost(cost).flops(flops),
        [jobs, rows * splits],
    );
}
