//! Writes the loads of a layer's weights, for a product on the way forward or back.

use crate::nn::layers::Linear;

/// A layer's weights, as they lead forwards or backwards.
#[derive(Clone, Copy)]
pub(super) struct Matrix {
    layer: Linear,
    is_forward: bool,
}

impl Matrix {
    pub(super) fn forth(layer: Linear) -> Self {
        Self { layer, is_forward: true }
    }

    pub(super) fn back(layer: Linear) -> Self {
        Self { layer, is_forward: false }
    }

    /// The blocks that it multiplies, and those that it makes.
    pub(super) fn sides(self) -> (u32, u32) {
        let Linear { inputs, outputs, .. } = self.layer;
        if self.is_forward { (inputs, outputs) } else { (outputs, inputs) }
    }

    /// What a result's sum starts as.
    pub(super) fn start(self, to: &str) -> String {
        match self.is_forward {
            true => format!("everywhere(number_at(network + {}u, {to}))", self.layer.biases_at),
            false => "Unit()".into(),
        }
    }

    pub(super) fn weight(self, from: &str, to: &str) -> String {
        let (input, output) = if self.is_forward { (from, to) } else { (to, from) };
        let at = self.layer.block_at(&format!("{output} / 4u"), &format!("{input} / 4u"));
        format!("weights[network + {at} + {output} % 4u][{input} % 4u]")
    }

    /// The weights that lead to `unit` from the `k`-th block after `first`.
    pub(super) fn weights(self, first: &str, k: u32) -> String {
        if self.is_forward {
            let at = self.layer.block_at("unit / 4u", first);
            format!("weights[non_negative(network + {at} + unit % 4u) + {}u]", 4 * k)
        } else {
            let (at, on) = (self.layer.block_at(first, "unit / 4u"), 4 * k * self.layer.inputs);
            format!("weights_on_input(non_negative(network + {at}) + {on}u, unit % 4u)")
        }
    }

    /// The same for `unit`, which must be even, and the one after it. Lavapipe checks a pair as it does one number.
    pub(super) fn weights_of_two(self, first: &str, k: u32) -> [String; 2] {
        if self.is_forward {
            let at = self.layer.block_at("unit / 4u", first);
            let at = format!("non_negative(network + {at} + unit % 4u)");
            [0, 1].map(|j| format!("weight_slot({at} + {}u)", 4 * k + j))
        } else {
            let (at, on) = (self.layer.block_at(first, "unit / 4u"), 8 * k * self.layer.inputs);
            let at = format!("2u * non_negative(network + {at}) + unit % 4u / 2u");
            [0, 1].map(|j| format!("weights_on_pair({at} + {on}u)[{j}]"))
        }
    }
}
