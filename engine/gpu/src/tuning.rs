//! Kernel shapes for each kind of adapter. They fix the order of every sum, so they may depend on
//! one run's shape and on nothing else.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tuning {
    /// Invocations in a workgroup that owns lanes or rows.
    pub(crate) group: u32,
    /// Rows of four samples that one invocation takes through a network.
    pub(crate) tile_rows: u32,
    /// A layer with at most this many input blocks keeps them all in registers.
    pub(crate) held_blocks: u32,
    /// Any other layer keeps this many output blocks there.
    pub(crate) tile_blocks: u32,
    /// A weight gradient's tile, in blocks of the layer's wider side and of its other side.
    pub(crate) gradient_tile: [u32; 2],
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
    /// Measured on lavapipe. Registers spill cheaply there and scattered loads are dear, so tiles
    /// are large; a chunk fits in the processor's cache.
    pub(crate) const SOFTWARE: Self = Self {
        group: 16,
        tile_rows: 1,
        held_blocks: 16,
        tile_blocks: 16,
        gradient_tile: [1, 16],
        gradient_group: [8, 1],
        split_rows: 64,
        chunk_bytes: 8 << 20,
        parallelism: 32,
        dispatch_cost: 1e6,
    };

    /// Untimed. Tiles fit in 128 registers, and many splits fill the card.
    pub(crate) const GPU: Self = Self {
        group: 64,
        tile_rows: 1,
        held_blocks: 2,
        tile_blocks: 4,
        gradient_tile: [1, 2],
        gradient_group: [8, 8],
        split_rows: 16,
        chunk_bytes: 96 << 20,
        parallelism: 8192,
        dispatch_cost: 1e7,
    };
}
