//! Kernel shapes for each kind of adapter. They fix the order of every sum, so they may depend on
//! one run's shape and on nothing else.

use rollick_core::Adapter;
use rollick_core::message::Failure;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tuning {
    /// Invocations in a workgroup that owns lanes or rows.
    pub(crate) group: u32,
    /// The size of subgroup that `nn/resident/` and `nn/banded/` are written for; 0 for neither back end.
    pub(crate) stripe: u32,
    /// The most weights of a network that stays resident in variables; 0 for none. See `nn/resident/`.
    pub(crate) resident_weights: u32,
    /// The most activations that one run keeps at a time in `nn/banded/`, which takes the networks that are
    /// not resident; 0 to leave those to tiles.
    pub(crate) banded_bytes: u32,
    /// The most weights of a network that each invocation keeps a copy of; 0 for none. See `nn/private.rs`.
    pub(crate) private_weights: u32,
    /// The workgroup memory that a fused kernel may use; 0 for no such kernels. See `nn/fused.rs`.
    pub(crate) workgroup_bytes: u32,
    /// Invocations in a workgroup that takes a block of samples through a network.
    pub(crate) block_group: u32,
    /// The most samples in a block: where a minibatch has enough to fill a card with them, and where not.
    pub(crate) large_block: u32,
    pub(crate) small_block: u32,
    /// The most workgroups that share one network's minibatch.
    pub(crate) block_splits: u32,
    /// A workgroup owns a run if a minibatch costs at most this many floating-point operations.
    pub(crate) owned_cost: f64,
    /// Rows whose activations lie side by side. See `rows.wgsl`.
    pub(crate) band_rows: u32,
    /// The most blocks that a holding tile of a layer keeps; 0 for none. See `nn/tiles.rs`.
    pub(crate) held_blocks: u32,
    /// How many units share each load of a held operand in `nn/banded/`: 1 or 2. Each takes eight registers.
    pub(crate) abreast: u32,
    /// The rows that a holding tile of a weight gradient keeps; 0 for none.
    pub(crate) held_rows: u32,
    /// Whether holding tiles write out a load for each value, where they would otherwise fill variables in a loop.
    pub(crate) holds_values: bool,
    /// Blocks of results in a summing tile.
    pub(crate) summed_blocks: u32,
    /// The blocks of a weight gradient's summing tile: on its wide side, and on its narrow one.
    pub(crate) gradient_tile: [u32; 2],
    /// A weight-gradient workgroup: tiles across, and splits across.
    pub(crate) gradient_group: [u32; 2],
    /// The fewest rows worth a split of their own.
    pub(crate) split_rows: u32,
    /// Invocations in a workgroup of the optimiser, a power of two, and the slots that each owns.
    pub(crate) span_group: u32,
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
        stripe: 0,
        resident_weights: 0,
        banded_bytes: 0,
        private_weights: 0,
        workgroup_bytes: 0,
        block_group: 0,
        large_block: 0,
        small_block: 0,
        block_splits: 0,
        owned_cost: 0.0,
        band_rows: 1,
        held_blocks: 32,
        abreast: 1,
        held_rows: 16,
        holds_values: false,
        summed_blocks: 2,
        gradient_tile: [1, 2],
        gradient_group: [8, 1],
        split_rows: 256,
        span_group: 8,
        span: 8,
        chunk_bytes: 32 << 20,
        parallelism: 32,
        dispatch_cost: 1e6,
    };

    /// For lavapipe with 256-bit vectors. Larger resident networks would take too long to compile.
    /// A band is eight samples for each of a subgroup's invocations.
    pub(crate) const RESIDENT: Self = Self {
        stripe: 8,
        resident_weights: 10_000,
        banded_bytes: 16 << 20,
        band_rows: 16,
        span: 32,
        held_blocks: 28,
        chunk_bytes: 128 << 20,
        ..Self::SOFTWARE
    };

    /// For lavapipe with 512-bit vectors. Held units take 32 kB, so many come from the second cache. That is only
    /// fast enough if each load serves two units.
    pub(crate) const RESIDENT_512: Self = Self {
        stripe: 16,
        band_rows: 32,
        held_blocks: 16,
        abreast: 2,
        span_group: 16,
        span: 16,
        gradient_group: [16, 1],
        ..Self::RESIDENT
    };

    /// Measured on SwiftShader, Chromium's software adapter, where loads and variables are dear. Its compiler
    /// crashes on a private network of 4,608 weights, though not on one of 4,080.
    pub(crate) const SWIFTSHADER: Self = Self {
        held_blocks: 16,
        held_rows: 0,
        holds_values: true,
        private_weights: 2_500,
        gradient_tile: [2, 4],
        gradient_group: [4, 1],
        split_rows: 64,
        ..Self::SOFTWARE
    };

    /// Untimed. Networks are fused, in tiles that fit 128 registers, and many splits fill the card.
    pub(crate) const GPU: Self = Self {
        group: 64,
        stripe: 0,
        resident_weights: 0,
        banded_bytes: 0,
        private_weights: 0,
        workgroup_bytes: 48 << 10,
        block_group: 128,
        large_block: 64,
        small_block: 32,
        block_splits: 256,
        owned_cost: 1.2e7,
        band_rows: 32,
        held_blocks: 0,
        abreast: 1,
        held_rows: 0,
        holds_values: false,
        summed_blocks: 4,
        gradient_tile: [1, 4],
        gradient_group: [8, 8],
        split_rows: 16,
        span_group: 64,
        span: 1,
        chunk_bytes: 96 << 20,
        parallelism: 8192,
        dispatch_cost: 1e7,
    };

    /// With the workgroup memory that every WebGPU adapter has.
    pub(crate) const LEAST_GPU: Self = Self::GPU.within(16 << 10);

    /// The values of `ROLLICK_TUNING`. Each `gpu-` candidate changes one choice of `GPU`, so that
    /// timing them on a card shows which way to move.
    pub(crate) const NAMED: [(&str, Self); 12] = [
        ("software", Self::SOFTWARE),
        ("resident", Self::RESIDENT),
        ("resident-512", Self::RESIDENT_512),
        ("swiftshader", Self::SWIFTSHADER),
        ("gpu", Self::GPU),
        ("gpu-tiled", Self::GPU.within(0)),
        ("gpu-unowned", Self { owned_cost: 0.0, ..Self::GPU }),
        ("gpu-16k", Self::LEAST_GPU),
        ("gpu-group-64", Self { block_group: 64, ..Self::GPU }),
        ("gpu-small-blocks", Self { large_block: 32, small_block: 16, ..Self::GPU }),
        ("gpu-few-splits", Self { block_splits: 128, ..Self::GPU }),
        ("gpu-many-splits", Self { block_splits: 512, ..Self::GPU }),
    ];

    /// For a device that allows a workgroup this much memory.
    pub(crate) const fn within(self, bytes: u32) -> Self {
        let workgroup_bytes =
            if bytes < self.workgroup_bytes { bytes } else { self.workgroup_bytes };
        Self { workgroup_bytes, ..self }
    }

    /// The names of those that an adapter can run, whose subgroups have the size `stripe`.
    pub(crate) fn names(stripe: u32) -> impl Iterator<Item = &'static str> {
        let runs = move |tuning: Self| [0, stripe].contains(&tuning.stripe);
        Self::NAMED.into_iter().filter_map(move |(name, tuning)| runs(tuning).then_some(name))
    }

    pub(crate) fn named(name: &str, stripe: u32) -> Result<Self, Failure> {
        let names: Vec<_> = Self::names(stripe).collect();
        let cause = match Self::NAMED.into_iter().find(|(known, _)| *known == name) {
            Some((_, tuning)) if names.contains(&name) => return Ok(tuning),
            Some((_, tuning)) => format!("needs Vulkan with subgroups of {}", tuning.stripe),
            None => "names no tuning".into(),
        };
        Err(Failure::NoSuchTuning(format!(
            "ROLLICK_TUNING is `{name}`, which {cause}. Unset it, or choose one of: {}",
            names.join(", ")
        )))
    }

    /// A browser may withhold the name, and its software adapter is most often SwiftShader.
    pub(crate) fn of(adapter: &Adapter, stripe: u32) -> Self {
        match adapter.software {
            true if adapter.name.contains("llvmpipe") => match stripe {
                8 => Self::RESIDENT,
                16 => Self::RESIDENT_512,
                _ => Self::SOFTWARE,
            },
            true => Self::SWIFTSHADER,
            false => Self::GPU,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tuning_differs_and_has_workgroups_that_compatibility_mode_allows() {
        for (at, (name, tuning)) in Tuning::NAMED.into_iter().enumerate() {
            let groups = [tuning.group, tuning.block_group, tuning.gradient_group.iter().product()];
            assert!(groups.iter().all(|&group| group <= 128), "{name}");
            assert!(Tuning::NAMED[..at].iter().all(|(_, other)| *other != tuning), "{name}");
        }
    }

    #[test]
    fn the_resident_tuning_is_refused_without_its_subgroups() {
        assert_eq!(Tuning::named("resident", 8), Ok(Tuning::RESIDENT));
        assert_eq!(Tuning::named("resident-512", 16), Ok(Tuning::RESIDENT_512));
        for (name, stripe, needed) in
            [("resident", 0, 8), ("resident", 16, 8), ("resident-512", 8, 16)]
        {
            let refusal = Tuning::named(name, stripe).unwrap_err().to_string();
            assert!(refusal.contains(&format!("subgroups of {needed}")), "{refusal}");
        }
    }
}
