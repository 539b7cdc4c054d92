//! Which back end runs a run's networks, and the sizes that follow from that.
//!
//! Whichever it is, `single` takes one sample through a network for views, and for rollouts that share no work.

use super::{Model, Networks, fused, private, resident};
use crate::runtime::{Kernel, Pass, Tuning};

const MAX_TILED_SPLITS: u32 = 128;
const MAX_TILED_PARTIALS_BYTES: u32 = 16 << 20;
/// A resident split takes as long to load and store as to do about 12 rows.
const RESIDENT_SPLIT_ROWS: u32 = 256;
const MAX_RESIDENT_SPLITS: u32 = 16;
/// A workgroup that holds a network takes this many samples, to be worth loading it.
const HELD_SAMPLES: u32 = 1024;
/// An invocation that shares a slot sums at least this many splits.
const SUMMED_SPLITS: u32 = 8;
/// So many invocations fill a card.
const MAX_SUMMERS: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum BackEnd {
    /// On GPUs, a workgroup takes a block of samples, with their activations in workgroup memory.
    Fused,
    /// On lavapipe, a workgroup takes its samples with every weight of a small network in variables.
    Resident,
    /// On lavapipe, an invocation takes eight samples, with activations in a buffer.
    Banded,
    /// On SwiftShader, an invocation takes its samples through its own copy of a small network.
    Private,
    /// Anywhere, an invocation takes four samples, with activations in a buffer.
    Tiled,
}

impl BackEnd {
    pub(super) fn of(networks: &Networks) -> Self {
        let (tuning, members) = (networks.tuning, networks.workload.members);
        // A workgroup holds one network, so its lanes must all belong to one member.
        let is_shared =
            members == 0 || networks.workload.member_lanes.is_multiple_of(resident::MIN_SAMPLES);
        let can_hold =
            |most| networks.multiplications() <= most && is_shared && networks.norm_blocks() == 0;
        if fused::can_run(networks) {
            Self::Fused
        } else if can_hold(tuning.resident_weights) && resident::is_worthwhile(networks) {
            Self::Resident
        } else if can_hold(tuning.private_weights) {
            Self::Private
        } else if tuning.banded_bytes > 0 && members == 0 {
            Self::Banded
        } else {
            Self::Tiled
        }
    }

    /// Whether learning keeps activations in a buffer.
    pub(super) fn has_rows(self) -> bool {
        matches!(self, Self::Banded | Self::Tiled)
    }
}

impl Networks {
    /// The workgroup of a kernel that calls `infer_together`.
    pub(super) fn group(&self) -> u32 {
        match self.back_end {
            BackEnd::Fused => self.tuning.block_group,
            BackEnd::Resident => self.tuning.stripe,
            BackEnd::Private => private::GROUP,
            BackEnd::Banded if self.share_a_band() => self.band(),
            BackEnd::Banded | BackEnd::Tiled => self.tuning.group,
        }
    }

    /// The samples that such a workgroup has at a time, which are those of its first invocations.
    pub(super) fn together(&self) -> u32 {
        match self.back_end {
            BackEnd::Fused => fused::block_size(self),
            BackEnd::Resident => resident::samples(self),
            _ => self.group(),
        }
    }

    /// Gives a kernel that imports `infer_together` its workgroup, and finds its invocations for so many samples.
    /// Its cost must be that of one sample.
    pub(crate) fn share_out(&self, kernel: Kernel, samples: u32) -> (Kernel, u32) {
        let (group, together) = (self.group(), self.together());
        let cost = kernel.cost * f64::from(together) / f64::from(group);
        (kernel.group(group).cost(cost), samples.div_ceil(together) * group)
    }

    /// The rows of four samples that each network takes at a time. Larger minibatches go in chunks.
    pub(crate) fn chunk_rows(&self) -> u32 {
        let Tuning { chunk_bytes, banded_bytes, band_rows, .. } = self.tuning;
        let fitting = |bytes: u32| bytes / self.row().bytes(4 * self.workload.stepped) as u32;
        // A power of two leaves the usual minibatch sizes with no small chunk at the end.
        let rounded = |rows: u32| 1 << rows.ilog2();
        let most = match self.back_end {
            BackEnd::Fused => rounded(fitting(fused::CHUNK_FACTOR * chunk_bytes)),
            // The weights' gradient may take two bands at a time.
            BackEnd::Banded => match fitting(chunk_bytes.min(banded_bytes)) {
                rows if rows > 2 * band_rows => rows - rows % (2 * band_rows),
                rows => rounded(rows),
            },
            _ => rounded(fitting(chunk_bytes)),
        };
        self.workload.samples.div_ceil(4).min(most)
    }

    pub(super) fn chunk_bands(&self) -> u32 {
        self.chunk_rows().div_ceil(self.tuning.band_rows)
    }

    /// The bands that a run has room for. Banded kernels that only infer need one for each network.
    pub(super) fn bands(&self) -> u32 {
        let least = if self.back_end == BackEnd::Banded { self.list.len() as u32 } else { 0 };
        least.max(self.workload.stepped * self.chunk_bands())
    }

    /// The partial sums that a weight's gradient is split into.
    pub(crate) fn splits(&self) -> u32 {
        match self.back_end {
            BackEnd::Fused => fused::splits(self),
            BackEnd::Private => private::splits(self),
            BackEnd::Resident => {
                (self.chunk_rows() / RESIDENT_SPLIT_ROWS).clamp(1, MAX_RESIDENT_SPLITS)
            }
            BackEnd::Banded | BackEnd::Tiled => {
                let most = MAX_TILED_PARTIALS_BYTES / (16 * self.slots());
                (self.chunk_rows() / self.tuning.split_rows)
                    .clamp(1, most.clamp(1, MAX_TILED_SPLITS))
            }
        }
    }

    /// The vec4s in the gradient of one optimiser step, with their statistics.
    pub(super) fn slots(&self) -> u32 {
        self.workload.stepped * (self.size() + 1)
    }

    pub(super) fn slot_groups(&self) -> u32 {
        self.slots().div_ceil(self.tuning.span_group * self.tuning.span / self.summers())
    }

    /// The invocations that share the sum of one slot's splits, where there are too few slots to fill the adapter.
    pub(super) fn summers(&self) -> u32 {
        // An invocation that owns several slots shares none.
        let most = if self.tuning.span > 1 { 1 } else { self.tuning.span_group / 4 };
        let wanted = (self.splits() / SUMMED_SPLITS).min(MAX_SUMMERS / self.slots());
        1 << wanted.clamp(1, most).ilog2()
    }
}

/// Dispatches a kernel that calls `infer_together`, on `samples` for each of `rows`. A workgroup owns
/// `args.per_group` of the `args.count` samples.
pub(crate) fn infer(pass: &mut Pass<impl Model>, kernel: Kernel, [samples, rows]: [u32; 2]) {
    let networks = pass.shape.networks();
    let (group, together) = (networks.group(), networks.together());
    let per_group = match networks.back_end {
        BackEnd::Resident | BackEnd::Private => samples.min(HELD_SAMPLES),
        _ => together,
    };
    let each = f64::from(per_group.next_multiple_of(together)) / f64::from(group);
    let kernel = kernel.group(group).cost(networks.row_cost() / 2.0 * each);
    let kernel = kernel.arg("count", samples).arg("per_group", per_group);
    pass.dispatch_groups(kernel, [samples.div_ceil(per_group), rows]);
}
