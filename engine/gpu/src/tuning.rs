//! Kernel shapes for each kind of adapter. They fix the order of every sum, so they may depend on
//! one run's shape and on nothing else.

use rollick_core::message::Adapter;

/// The subgroup of `resident_loss.wgsl`. At this size alone, lavapipe broadcasts in one instruction.
pub(crate) const STRIPE: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tuning {
    /// Invocations in a workgroup that owns lanes or rows.
    pub(crate) group: u32,
    /// The most weights of a network that stays resident in variables; 0 for none. See `resident.rs`.
    pub(crate) resident_weights: u32,
    /// Rows whose activations lie side by side. See `rows.wgsl`.
    pub(crate) band_rows: u32,
    /// The most blocks that a holding tile keeps; 0 for none. See `tiles.rs`.
    pub(crate) held_blocks: u32,
    /// Blocks of results in a summing tile.
    pub(crate) summed_blocks: u32,
    /// A weight-gradient workgroup: tiles across, and splits across.
    pub(crate) gradient_group: [u32; 2],
    /// The fewest rows worth a split of their own.
    pub(crate) split_rows: u32,
    /// Slots that one invocation of the optimiser owns: a power of two, up to `REDUCE_GROUP`.
    pub(crate) span: u32,
    /// The most activations that one run keeps at a time.
    pub(crate) chunk_bytes: u32,
    /// Invocations that the adapter runs at once: fewer take as long.
    pub(crate) parallelism: u32,
    /// What a dispatch costs in itself, in floating-point operations.
    pub(crate) dispatch_cost: f64,
}

impl Tuning {
    /// Measured on lavapipe.
    pub(crate) const SOFTWARE: Self = Self {
        group: 16,
        resident_weights: 0,
        band_rows: 1,
        held_blocks: 16,
        summed_blocks: 2,
        gradient_group: [8, 1],
        split_rows: 256,
        span: 8,
        chunk_bytes: 32 << 20,
        parallelism: 32,
        dispatch_cost: 1e6,
    };

    /// The same with subgroups of `STRIPE`. Larger networks would take too long to compile.
    pub(crate) const RESIDENT: Self =
        Self { resident_weights: 10_000, chunk_bytes: 128 << 20, ..Self::SOFTWARE };

    /// Measured on SwiftShader, Chromium's software adapter, where holding tiles are half as fast.
    pub(crate) const SWIFTSHADER: Self = Self { held_blocks: 0, split_rows: 64, ..Self::SOFTWARE };

    /// Untimed. Tiles fit in 128 registers, and many splits fill the card.
    pub(crate) const GPU: Self = Self {
        group: 64,
        resident_weights: 0,
        band_rows: 32,
        held_blocks: 0,
        summed_blocks: 4,
        gradient_group: [8, 8],
        split_rows: 16,
        span: 1,
        chunk_bytes: 96 << 20,
        parallelism: 8192,
        dispatch_cost: 1e7,
    };

    /// A browser may withhold the name, and its software adapter is most often SwiftShader.
    pub(crate) fn of(adapter: &Adapter, has_stripes: bool) -> Self {
        match adapter.software {
            true if adapter.name.contains("llvmpipe") && has_stripes => Self::RESIDENT,
            true if adapter.name.contains("llvmpipe") => Self::SOFTWARE,
            true => Self::SWIFTSHADER,
            false => Self::GPU,
        }
    }
}
