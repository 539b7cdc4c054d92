//! The buffers, constants and generated modules that networks give to kernels.

use rollick_core::experiment;

use super::layers::Linear;
use super::{BackEnd, Networks, banded, fused, optimiser, private, resident, single, tiled};
use crate::runtime::platform::MAY_HAVE_STRIPES;
use crate::runtime::wgsl::{constants, emit};
use crate::runtime::{Array, Layout, Tensor, Type};

const NARROWER: &str = "lower `seeds` or `learner.hidden`";

impl Networks {
    /// A row of the tiled back end's activations. Here each vec4 stands for a block of four.
    pub(super) fn row(&self) -> Layout {
        Layout::flat("ROW")
            .field("hidden", Type::blocks(self.head().derivatives_at))
            .field("head_derivatives", Type::blocks(self.head_blocks()))
            .field("log_std_derivatives", Type::blocks(self.head_blocks()))
            .field("norm_derivatives", Type::blocks(self.norm_blocks()))
            .field("statistics", Type::VEC4F)
            .field("band_sums", Type::blocks(self.band_sum_blocks()))
    }

    /// Adam's moments of each weight that it changes.
    fn moments(&self) -> Layout {
        let trained = Type::blocks(self.trained() * self.size());
        let mut layout = Layout::flat("OPTIMISER").field("first", trained).field("second", trained);
        let weights = self.weights().tensors;
        for moment in ["first", "second"] {
            let range = layout.range(moment);
            for tensor in weights.iter().filter(|tensor| (tensor.place)(0, 0) < range.len()) {
                let (name, place) =
                    (format!("adam.{moment}.{}", tensor.name), tensor.place.clone());
                let moved = move |row, column| range.start + place(row, column);
                layout.tensors.push(Tensor::floats(name, &tensor.shape, moved));
            }
        }
        layout
    }

    pub(crate) fn gradients(&self) -> Layout {
        Layout::flat("GRADIENTS")
            .field("partials", Type::blocks(self.splits() * self.slots()))
            .field("squares", Type::blocks(self.slot_groups().max(self.workload.stepped)))
    }

    pub(crate) fn arrays(&self) -> Vec<Array> {
        let rows = self.bands() * self.tuning.band_rows;
        let fewer_rows = "lower `seeds` or `learner.hidden`, or raise `learner.minibatches`";
        let activations = Array::of("activations", 4 * rows, self.row())
            .if_too_large("the activations", fewer_rows);
        let mut arrays = vec![
            Array::new("weights", self.weights()).state().if_too_large("the weights", NARROWER),
            Array::new("optimiser", self.moments()).state().if_too_large("the optimiser", NARROWER),
            Array::new("gradients", self.gradients()).if_too_large("the gradients", NARROWER),
        ];
        arrays.extend(self.back_end.has_rows().then_some(activations));
        arrays.extend(self.memory_slopes());
        arrays
    }

    pub(crate) fn constants(&self) -> String {
        let (head, tuning) = (self.head(), self.tuning);
        let mut code = constants! {
            INPUT_BLOCKS = self.input_blocks(),
            FEATURE_BLOCKS = self.feature_blocks(),
            FIRST_WEIGHTS = self.first_weights(),
            FIRST_DERIVATIVES_AT = self.first().derivatives_at,
            HEAD_BLOCKS = head.outputs,
            HEAD_AT = head.outputs_at,
            HEAD_WEIGHTS_AT = head.weights_at,
            HEAD_WEIGHTS = 4 * head.inputs * head.outputs,
            LOG_STD_AT = self.log_std_at(),
            NETWORK_SIZE = self.size(),
            FIRST_MEMBER = self.list.len(),
            MEMBERS = self.workload.members,
            MEMORY_SLOPES_PLACES = self.workload.samples,
            SNAPSHOT_SIZE = self.snapshot_size(),
            STEPPED = self.workload.stepped,
            FUSED = self.back_end == BackEnd::Fused,
            RELU = self.is_relu(),
            NORM_EPSILON = experiment::Layer::NORM_EPSILON,
            STRIPE = tuning.stripe,
            HELD_BLOCKS = self.widest_hidden().min(tuning.held_blocks),
            BAND_ROWS = tuning.band_rows,
            CHUNK_BANDS = self.chunk_bands(),
            BANDS = self.bands(),
            TILES_ACROSS = tuning.gradient_group[0],
            SPLITS_ACROSS = tuning.gradient_group[1],
            SPLITS = self.splits(),
            SPAN = tuning.span,
            SUMMERS = self.summers(),
            SLOT_GROUPS = self.slot_groups(),
            BETA1 = optimiser::BETAS[0],
            BETA2 = optimiser::BETAS[1],
        };
        code += &self.cell.constants();
        match self.back_end {
            BackEnd::Fused | BackEnd::Resident => code += &constants!(TOGETHER = self.together()),
            _ => emit!(code, "const TOGETHER = GROUP;"),
        }
        for (number, network) in self.list.iter().enumerate() {
            emit!(code, "const {} = {number}u;", network.name.to_ascii_uppercase());
        }
        code
    }

    /// Each module defines the same functions whichever back end it is for. One that a back end lacks is the tiled one's.
    ///
    /// | Module | Use |
    /// | --- | --- |
    /// | `infer` | It takes one sample through a network |
    /// | `infer_own` | The same, where each invocation has a network of its own and no memory |
    /// | `infer_together` | A workgroup calls `hold_weights` once, and then this with TOGETHER samples at a time |
    /// | `infer_in_step` | The same, for too few samples to be worth a long compile |
    /// | `slopes` | `value_and_slopes` is called likewise, and after `hold_for_backward` if slopes are wanted |
    /// | `backpropagation` | It makes a kernel of a loss, as `loss.wgsl` says |
    pub(crate) fn generated(&self, name: &str) -> Option<String> {
        let own = match self.back_end {
            BackEnd::Fused => fused::generated(self, name),
            BackEnd::Resident | BackEnd::Banded if !MAY_HAVE_STRIPES => None,
            BackEnd::Resident => resident::generated(self, name),
            BackEnd::Banded => banded::generated(self, name),
            BackEnd::Private => private::generated(self, name),
            BackEnd::Tiled => None,
        };
        own.or_else(|| {
            let (imports, code) = match name {
                "infer_own" => ("nn/weights", single::infer_own(self)),
                "infer" => ("nn/weights", single::infer(self)),
                "infer_together" | "infer_in_step" => ("nn/single/together", String::new()),
                "slopes" => ("nn/slopes generated/infer_together", single::slopes(self)),
                "backpropagation" => ("nn/tiled/backpropagation generated/backward", String::new()),
                "forward" => ("nn/tiled/layer_norm", tiled::forward(self)),
                "backward" => ("generated/forward", tiled::backward(self)),
                "layer_gradients" => return Some(tiled::layer_gradients(self)),
                "slots" if self.tuning.stripe > 0 => ("nn/lavapipe/slots", String::new()),
                "slots" => ("nn/slots", String::new()),
                "is_weight" => ("nn/memory/cell", self.is_weight()),
                "memory_slopes" if self.memory_blocks() > 0 => ("nn/memory/slopes", String::new()),
                "memory_slopes" => ("nn/memory/no_slopes", String::new()),
                _ => return None,
            };
            Some(format!("#import {imports}\n{code}"))
        })
    }

    /// Defines `is_weight`, which is 1 where a slot of the first network holds a weight, and 0 for padding.
    fn is_weight(&self) -> String {
        let mut code = String::from("fn is_weight(slot: u32) -> vec4f {\n");
        emit!(code, "    if slot < CELL_SIZE {{ return is_cell_weight(slot); }}");
        let layers = || self.linears().zip(self.list[0].sides());
        for (Linear { inputs, outputs, weights_at, .. }, (columns, rows)) in layers() {
            emit!(code, "    if slot < {}u {{", weights_at + 4 * inputs * outputs);
            emit!(code, "        let block = (slot - {weights_at}u) / 4u;");
            emit!(code, "        let row = block / {inputs}u * 4u + (slot - {weights_at}u) % 4u;");
            let columns = format!("units_below(block % {inputs}u, {columns}u)");
            emit!(code, "        return f32(row < {rows}u) * {columns};\n    }}");
        }
        for (Linear { outputs, biases_at, .. }, (_, rows)) in layers() {
            let used = format!("units_below(slot - {biases_at}u, {rows}u)");
            emit!(code, "    if slot < {}u {{ return {used}; }}", biases_at + outputs);
        }
        code + "    return vec4f(0.0);\n}\n"
    }
}
