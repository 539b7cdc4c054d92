//! Kernel shapes for each kind of adapter. They fix the order of every sum, so they may depend on
//! one run's shape and on nothing else.

use rollick_core::message::Adapter;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tuning {
    /// Invocations in a workgroup that owns lanes or rows.
    pub(crate) group: u32,
    /// The most blocks that a holding tile keeps; 0 for none. See `tiles.rs`.
    pub(crate) held_blocks: u32,
    /// Blocks of results in a summing tile.
    pub(crate) summed_blocks: u32,
    /// A weight-gradient workgroup: tiles across, and splits across.
    pub(crate) gradient_group: [u32; 2],
    /// The fewest rows worth a split of their own.
    pub(crate) split_rows: u32,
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
        held_blocks: 16,
        summed_blocks: 2,
        gradient_group: [8, 1],
        split_rows: 256,
        chunk_bytes: 32 << 20,
        parallelism: 32,
        dispatch_cost: 1e6,
    };

    /// Measured on SwiftShader, Chromium's software adapter, where holding tiles are half as fast.
    pub(crate) const SWIFTSHADER: Self = Self { held_blocks: 0, split_rows: 64, ..Self::SOFTWARE };

    /// Untimed. Tiles fit in 128 registers, and many splits fill the card.
    pub(crate) const GPU: Self = Self {
        group: 64,
        held_blocks: 0,
        summed_blocks: 4,
        gradient_group: [8, 8],
        split_rows: 16,
        chunk_bytes: 96 << 20,
        parallelism: 8192,
        dispatch_cost: 1e7,
    };

    /// A browser may withhold the name, and its software adapter is most often SwiftShader.
    pub(crate) fn of(adapter: &Adapter) -> Self {
        match adapter.software {
            true if adapter.name.contains("llvmpipe") => Self::SOFTWARE,
            true => Self::SWIFTSHADER,
            false => Self::GPU,
        }
    }
}
