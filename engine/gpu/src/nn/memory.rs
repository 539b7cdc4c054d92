//! The recurrent layer, as `memory/cell.wgsl` lays it out. It takes the first slots of a network.

use rollick_core::experiment::Layer;

use super::{Network, Networks};
use crate::runtime::wgsl::{blocks, constants};
use crate::runtime::{Array, Layout, Type};

/// At the start, units keep what they hold for about this many steps, spread evenly on a log scale (Tallec and
/// Ollivier, 2018). A gradient can reach only as far back as some unit remembers.
const TIME_SCALES: [f64; 2] = [1.25, 128.0];

/// It has no units where there is no memory.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// This is the most that any network has.
    inputs: usize,
    pub(super) units: usize,
}

impl Cell {
    pub(super) fn of(networks: &[Network]) -> Self {
        let inputs = networks.iter().map(Network::inputs).max().unwrap_or(0);
        match networks[0].layers[0] {
            Layer::Memory { units, .. } => Self { inputs, units },
            _ => Self { inputs, units: 0 },
        }
    }

    fn input_blocks(self) -> u32 {
        blocks(self.inputs)
    }

    pub(super) fn blocks(self) -> u32 {
        blocks(self.units)
    }

    /// The slots of four gates, or of four candidates.
    fn part_size(self) -> u32 {
        4 * self.input_blocks() + 1
    }

    pub(super) fn size(self) -> u32 {
        2 * self.part_size() * self.blocks()
    }

    /// The float that holds a unit's weight on an input, or with none its bias. Gates are part 0, and candidates 1.
    pub(super) fn place(self, part: usize, unit: usize, input: Option<usize>) -> usize {
        let start = 4 * self.part_size() as usize * (2 * (unit / 4) + part);
        match input {
            Some(input) => start + 16 * (input / 4) + 4 * (unit % 4) + input % 4,
            None => start + 16 * self.input_blocks() as usize + unit % 4,
        }
    }

    pub(super) fn first_gate_biases(self) -> Vec<f64> {
        let [short, long] = TIME_SCALES;
        let steps = |unit| short * (long / short).powf((unit as f64 + 0.5) / self.units as f64);
        (0..self.units).map(|unit| -(steps(unit) - 1.0).ln()).collect()
    }

    pub(super) fn constants(self) -> String {
        constants! {
            MEMORY_UNITS = self.units,
            MEMORY_BLOCKS = self.blocks(),
            CELL_PART = self.part_size(),
            CELL_SIZE = self.size(),
        }
    }
}

impl Networks {
    /// For each place of a minibatch, each network's derivatives by the hidden state.
    pub(super) fn memory_slopes(&self) -> Option<Array> {
        let slopes = Type::blocks(self.workload.stepped * self.memory_blocks());
        let help = "lower `seeds` or `learner.memory`, or raise `learner.minibatches`";
        let array = || {
            Array::of(
                "memory_slopes",
                self.workload.samples,
                Layout::flat("SLOPES").field("blocks", slopes),
            )
        };
        (self.memory_blocks() > 0).then(|| array().if_too_large("the memory's derivatives", help))
    }
}
