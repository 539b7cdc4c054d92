//! Generates the passes that take a workgroup's block of samples through the layers, as `fused/block.wgsl`
//! describes. A product's sums have the order of `single`'s, so a replay repeats an evaluation to the bit.

use super::layers::{Layer, LayerNorm, Linear};
use super::{Networks, Workload};
use crate::runtime::wgsl::{constants, emit};

/// The vec4s of sums in a tile. With their operands, they fit in 128 registers.
const MAX_TILE: u32 = 8;
/// A turn of a tile's loop has about this many multiply-adds, to cover the wait for its loads.
const TURN: u32 = 256;
const MAX_UNROLLED: u32 = 8;
const MAX_PARTIALS_BYTES: u32 = 48 << 20;
/// Each block rewrites a whole gradient. With fewer samples than this, tiles move fewer bytes.
const WORTHWHILE_BLOCK: u32 = 16;
/// With this many samples, tiles fill a card. With fewer, any block is sooner done.
const MANY_SAMPLES: u32 = 4096;
/// A chunk keeps no activations, and so is this much larger than one of tiles.
pub(super) const CHUNK_FACTOR: u32 = 4;

/// The blocks of a sample's row, but for its inputs.
fn summed_blocks(networks: &Networks) -> u32 {
    networks.size() + 1 - networks.first().biases_at
}

fn stride(networks: &Networks) -> u32 {
    (networks.input_blocks() + summed_blocks(networks)) | 1
}

/// What a step of the optimiser costs a workgroup that owns a run, in floating-point operations.
pub(super) fn step_cost(networks: &Networks) -> f64 {
    0.75 * networks.row_cost()
        * f64::from(networks.workload.samples)
        * f64::from(networks.workload.stepped)
}

/// Whether minibatches are so small that one workgroup takes a whole epoch.
pub(super) fn is_owned(networks: &Networks) -> bool {
    networks.workload.has_epochs && step_cost(networks) <= networks.tuning.owned_cost
}

/// The samples of a block, or 0 where there is no room for one.
pub(super) fn block_size(networks: &Networks) -> u32 {
    let tuning = networks.tuning;
    // This much is left for `workgroup_sum` and `agreed`.
    let room = tuning.workgroup_bytes.saturating_sub(16 * (tuning.block_group + 2));
    let fills_a_card = networks.workload.samples >= tuning.large_block * tuning.block_splits;
    let wanted = match (is_owned(networks), fills_a_card) {
        (true, _) => tuning.block_group,
        (_, true) => tuning.large_block,
        _ => tuning.small_block,
    };
    (room / (16 * stride(networks))).checked_ilog2().map_or(0, |most| wanted.min(1 << most))
}

pub(super) fn can_run(networks: &Networks) -> bool {
    let (block, Workload { samples, members, member_lanes, .. }) =
        (block_size(networks), networks.workload);
    let least = if samples < MANY_SAMPLES { 1 } else { WORTHWHILE_BLOCK };
    // A workgroup runs one network, so its lanes must all belong to one member.
    block >= least && (members == 0 || member_lanes.is_multiple_of(block))
}

/// The workgroups that share one network's chunk of a minibatch.
pub(super) fn splits(networks: &Networks) -> u32 {
    let most = (MAX_PARTIALS_BYTES / (16 * networks.slots())).min(networks.tuning.block_splits);
    // Partial sums then take no more room than tiles' activations would, so as many runs fit in a buffer.
    let least = networks.size().div_ceil(networks.row().words() as u32 / 4);
    (4 * networks.chunk_rows() / networks.together().max(least)).min(most).max(1)
}

pub(super) fn generated(networks: &Networks, name: &str) -> Option<String> {
    let passes = Passes { networks, samples: networks.together(), group: networks.group() };
    Some(match name {
        "infer_together" | "infer_in_step" => "#import generated/forward\n".into(),
        "slopes" => "#import nn/fused/slopes\n".into(),
        "backpropagation" => "#import nn/fused/backpropagation\n".into(),
        "forward" => {
            let sizes =
                constants!(ROW_STRIDE = stride(networks), SUMMED_BLOCKS = summed_blocks(networks));
            format!("#import nn/fused/layer_norm\n{sizes}{}", passes.forward())
        }
        "backward" => {
            format!("#import generated/forward\n{}{}", passes.backward(), passes.to_inputs())
        }
        _ => return None,
    })
}

struct Passes<'a> {
    networks: &'a Networks,
    samples: u32,
    group: u32,
}

const BARRIER: &str = "    workgroupBarrier();\n";

impl Passes<'_> {
    fn forward(&self) -> String {
        let code = |layer: &Layer| match *layer {
            Layer::Linear(layer) => self.linear_forward(layer) + BARRIER,
            Layer::LayerNorm(layer) => layer_norm("normalize_sample", layer) + BARRIER,
        };
        let layers = String::from_iter(self.networks.layers.iter().map(code));
        format!("fn forward(network: u32) {{\n{layers}}}\n")
    }

    /// A layer's gradient comes before its way back, which overwrites its inputs.
    fn backward(&self) -> String {
        let code = |layer: &Layer| match *layer {
            Layer::Linear(layer) if layer.number == 0 => self.gradient(layer),
            Layer::Linear(layer) => {
                self.gradient(layer) + BARRIER + &self.linear_backward(layer) + BARRIER
            }
            Layer::LayerNorm(layer) => layer_norm("normalize_sample_backward", layer) + BARRIER,
        };
        let mut body = String::from_iter(self.networks.layers.iter().rev().map(code));
        // The last invocations take these, since the first may still be at work on the first layer.
        for turn in 1..=summed_blocks(self.networks).div_ceil(self.group) {
            emit!(body, "    sum_over_samples({}u - invocation, sums);", turn * self.group - 1);
        }
        format!("fn backward(network: u32, sums: Sums) {{\n{body}}}\n")
    }

    fn to_inputs(&self) -> String {
        let code = |layer: &Layer| match *layer {
            Layer::Linear(layer) => self.linear_backward(layer) + BARRIER,
            Layer::LayerNorm(layer) => layer_norm("normalize_sample_backward", layer) + BARRIER,
        };
        let layers = String::from_iter(self.networks.layers.iter().rev().map(code));
        format!("fn backward_to_inputs(network: u32) {{\n{layers}}}\n")
    }

    fn linear_forward(&self, layer: Linear) -> String {
        let activate = if layer.is_activated { "activate" } else { "" };
        self.product(&Product {
            from: (layer.inputs_at, layer.inputs),
            to: (layer.outputs_at, layer.outputs),
            start: &|place| {
                layer.start(
                    format!("weights[network + {}u + at.y]", layer.biases_at),
                    "at.y",
                    place,
                )
            },
            weights: &|k| {
                format!("transpose(weight_block(network + {}))", layer.block_at("at.y", k))
            },
            finish: &|sum, _| format!("{activate}({sum})"),
        })
    }

    /// It goes on back through the activation function that gave the layer its inputs.
    fn linear_backward(&self, layer: Linear) -> String {
        self.product(&Product {
            from: (layer.outputs_at, layer.outputs),
            to: (layer.inputs_at, layer.inputs),
            start: &|_| "vec4f(0.0)".into(),
            weights: &|k| format!("weight_block(network + {})", layer.block_at(k, "at.y")),
            finish: &|sum, place| match layer.number {
                0 => sum.into(),
                _ => format!("{sum} * activation_slope({place})"),
            },
        })
    }

    /// The largest tile, of sums that number `count` in all, that leaves no invocation idle.
    fn tile_size(&self, count: u32, most: u32) -> u32 {
        (1 << (count / self.group).max(1).ilog2()).min(most).min(MAX_TILE)
    }

    /// Runs `body` for each of a grid of tiles, whose column and row it finds in `at`. Every invocation takes the
    /// same turns, or FXC may refuse a later barrier.
    fn each_tile(&self, [columns, rows]: [u32; 2], body: &str) -> String {
        let tiles = columns * rows;
        let turns = match tiles > self.group {
            true => format!("for (var turn = 0u; turn < rolled({tiles}u); turn += GROUP) {{"),
            false => "{ const turn = 0u;".into(),
        };
        format!(
            "    {turns} if turn + invocation < {tiles}u {{
        let at = tile_at(turn + invocation, {columns}u, {rows}u);\n{body}    }} }}\n"
        )
    }

    /// A tile's samples are `span` apart, so that neighbouring invocations have neighbouring rows.
    fn product(&self, product: &Product) -> String {
        let size = self.tile_size(self.samples * product.to.1, self.samples);
        let span = self.samples / size;
        let place = |sample: u32, block: String| {
            format!("held[row + {}u * ROW_STRIDE + {block}]", sample * span)
        };
        let mut code = String::new();
        let result = |sample| place(sample, format!("{}u + at.y", product.to.0));
        emit!(code, "        let row = at.x * ROW_STRIDE;");
        (0..size)
            .for_each(|one| emit!(code, "        var y{one} = {};", (product.start)(&result(one))));
        code += &each_term(product.from.1, 16 * size, &|k| {
            let mut term = format!("let w = {};", (product.weights)(k));
            for sample in 0..size {
                let x = place(sample, format!("{}u + {k}", product.from.0));
                term += &format!(" y{sample} = multiply_column(w, {x}, y{sample});");
            }
            term
        });
        for sample in 0..size {
            let result = result(sample);
            emit!(code, "        {result} = {};", (product.finish)(&format!("y{sample}"), &result));
        }
        self.each_tile([span, product.to.1], &code)
    }

    /// A tile is one block of inputs by a few output units.
    fn gradient(&self, layer: Linear) -> String {
        let units = 4 * layer.outputs;
        let size = self.tile_size(units * layer.inputs, 1 << units.trailing_zeros());
        let mut code = String::new();
        emit!(code, "        let block = at.y * {size}u / 4u;");
        emit!(code, "        let unit = at.y * {size}u % 4u;");
        let slot = |number: u32| {
            let block = format!("(block + {}u)", number / 4);
            format!("{} + unit + {}u", layer.block_at(&block, "at.x"), number % 4)
        };
        (0..size).for_each(|i| emit!(code, "        var g{i} = sum_so_far(sums, {});", slot(i)));
        code += &each_term(self.samples, 4 * size, &|k| {
            let mut term = format!("let x = held[{k} * ROW_STRIDE + {}u + at.x];", layer.inputs_at);
            let derivatives =
                |block| format!("held[{k} * ROW_STRIDE + {}u + block]", layer.outputs_at + block);
            for block in 0..size / 4 {
                term += &format!(" let d{block} = {};", derivatives(block));
            }
            for i in 0..size {
                let derivative = match size {
                    4.. => format!("d{}[{}]", i / 4, i % 4),
                    _ => format!("{}[unit + {i}u]", derivatives(0)),
                };
                term += &format!(" g{i} = fma(x, vec4f({derivative}), g{i});");
            }
            term
        });
        (0..size).for_each(|i| emit!(code, "        gradients[sums.at + {}] = g{i};", slot(i)));
        self.each_tile([layer.inputs, units / size], &code)
    }
}

/// Multiplies some blocks of each sample's row by weights, into other blocks of that row. The block of results is `at.y`.
struct Product<'a> {
    /// The first block, and how many.
    from: (u32, u32),
    to: (u32, u32),
    /// What a sum starts as, given the place where it will be stored.
    start: &'a dyn Fn(&str) -> String,
    /// The matrix that multiplies a source block.
    weights: &'a dyn Fn(&str) -> String,
    /// What to store for a sum, in a place that still has its earlier value.
    finish: &'a dyn Fn(&str, &str) -> String,
}

/// Runs `term` for each number below `count`, in order. A term has `cost` multiply-adds.
fn each_term(count: u32, cost: u32, term: &dyn Fn(&str) -> String) -> String {
    let (unrolled, mut code) = ((TURN / cost).clamp(1, MAX_UNROLLED), String::new());
    let looped = if count > unrolled { count / unrolled * unrolled } else { 0 };
    if looped > 0 {
        emit!(code, "        for (var k = 0u; k < rolled({looped}u); k += {unrolled}u) {{");
        (0..unrolled)
            .for_each(|i| emit!(code, "            {{ {} }}", term(&format!("(k + {i}u)"))));
        emit!(code, "        }}");
    }
    (looped..count).for_each(|k| emit!(code, "        {{ {} }}", term(&format!("{k}u"))));
    code
}

/// A call of one of the functions of `fused/layer_norm.wgsl`.
fn layer_norm(function: &str, LayerNorm { of, at }: LayerNorm) -> String {
    let norm = format!("Norm({}u, {}u, {}u, {at}u)", of.output_width, of.outputs, of.outputs_at);
    format!("    if invocation < TOGETHER {{ {function}(network, {norm}); }}\n")
}
