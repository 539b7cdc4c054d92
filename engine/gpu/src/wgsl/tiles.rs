//! Generates the unrolled register tiles of a network's passes, from the 4×4 blocks of
//! `blocks.wgsl`. A tile is unrolled and the layer loops over tiles, which keeps compiling quick.

use super::emit;
use crate::network::Layer;
use crate::shape::Shape;

/// `blocks` cut into equal tiles of at most `most`. The last may hang over the end.
#[derive(Clone, Copy)]
struct Tiling {
    blocks: u32,
    count: u32,
    size: u32,
}

impl Tiling {
    fn new(blocks: u32, most: u32) -> Self {
        let count = blocks.div_ceil(most);
        Self { blocks, count, size: blocks.div_ceil(count) }
    }

    fn can_hang_over(self, place: u32) -> bool {
        (self.count - 1) * self.size + place >= self.blocks
    }

    /// The block at `place` of the tile named `tile`. Past the end it repeats the last.
    fn block(self, tile: &str, place: u32) -> String {
        let block = format!("{tile} * {}u + {place}u", self.size);
        match self.can_hang_over(place) {
            true => format!("min({block}, {}u)", self.blocks - 1),
            false => format!("({block})"),
        }
    }

    fn is_inside(self, tile: &str, place: u32) -> String {
        match self.can_hang_over(place) {
            true => format!("{tile} < {}u", self.count - 1),
            false => "true".into(),
        }
    }
}

/// Where a layer keeps the weights from one block of inputs to one of outputs.
fn weights_at(layer: Layer, output: &str, input: &str) -> String {
    format!("{}u + 4u * ({output} * {}u + {input})", layer.weights_at, layer.inputs)
}

/// One sample's pass, in private memory.
pub(super) fn infer(shape: &Shape) -> String {
    let mut code = String::new();
    emit!(code, "fn infer(network: u32, a0: Inputs) -> Head {{");
    for (number, &layer) in shape.network.layers.iter().enumerate() {
        let next = number + 1;
        emit!(code, "    var a{next} = array<vec4f, {}>();", layer.outputs);
        for k in 0..layer.inputs {
            emit!(code, "    let x{number}_{k} = a{number}[{k}];");
        }
        emit!(code, "    for (var j = 0u; j < {}u; j++) {{", layer.outputs);
        emit!(code, "        var y = weights[network + {}u + j];", layer.biases_at);
        for k in 0..layer.inputs {
            emit!(
                code,
                "        y = weigh(network + {}, x{number}_{k}, y);",
                weights_at(layer, "j", &format!("{k}u"))
            );
        }
        let output = if layer == shape.network.head() { "y" } else { "activate(y)" };
        emit!(code, "        a{next}[j] = {output};\n    }}");
    }
    emit!(code, "    return a{};\n}}", shape.network.layers.len());
    code
}

pub(super) fn forward(shape: &Shape) -> String {
    let mut code = String::from("fn forward(network: u32, row: u32) {\n");
    for &layer in &shape.network.layers {
        let activate = if layer == shape.network.head() { "" } else { "activate_block" };
        let product = Product {
            from: (layer.inputs_at, layer.inputs),
            to: (layer.outputs_at, layer.outputs),
            start: &|j| format!("bias_block(network + {}u + {j})", layer.biases_at),
            weight: &|j, k| format!("weight_block(network + {})", weights_at(layer, j, k)),
            finish: &|sum, _| format!("{activate}({sum})"),
        };
        code += &product.code(shape);
    }
    code + "}\n"
}

pub(super) fn backward(shape: &Shape) -> String {
    let mut code = String::from("fn backward(network: u32, row: u32) {\n");
    for pair in shape.network.layers.windows(2).rev() {
        let (below, layer) = (pair[0], pair[1]);
        let product = Product {
            from: (layer.derivatives_at, layer.outputs),
            to: (below.derivatives_at, below.outputs),
            start: &|_| "ZERO_BLOCK".into(),
            weight: &|k, j| {
                format!("transpose(weight_block(network + {}))", weights_at(layer, j, k))
            },
            finish: &|sum, at| {
                format!("before_activation({sum}, activations[{at} + {}u])", below.outputs_at)
            },
        };
        code += &product.code(shape);
    }
    code + "}\n"
}

/// Multiplies some blocks of an invocation's rows by weights, into other blocks of those rows.
struct Product<'a> {
    /// The first block, and how many.
    from: (u32, u32),
    to: (u32, u32),
    /// What a target block's sum starts as.
    start: &'a dyn Fn(&str) -> String,
    /// The weights to a target block from a source block.
    weight: &'a dyn Fn(&str, &str) -> String,
    /// What to store for a sum, given the row's start plus the target block.
    finish: &'a dyn Fn(&str, &str) -> String,
}

impl Product<'_> {
    fn code(&self, shape: &Shape) -> String {
        let rows = 0..shape.tuning.tile_rows;
        let row = |r: u32| format!("row + {}u", r * shape.network.row_blocks());
        let load = |r, k: &str| format!("activations[{} + {}u + {k}]", row(r), self.from.0);
        let held = self.from.1 <= shape.tuning.held_blocks;
        let tiling = Tiling::new(self.to.1, if held { 1 } else { shape.tuning.tile_blocks });
        let targets = || (0..tiling.size).map(|place| (place, tiling.block("tile", place)));

        let (mut loads, mut sums) = (String::new(), String::new());
        let sources: Vec<_> = if held {
            (0..self.from.1).map(|k| format!("{k}u")).collect()
        } else {
            vec!["k".into()]
        };
        for k in &sources {
            for r in rows.clone() {
                emit!(loads, "        let x{r}_{k} = {};", load(r, k));
            }
            for (place, j) in targets() {
                emit!(sums, "        let w{place}_{k} = {};", (self.weight)(&j, k));
                for r in rows.clone() {
                    emit!(
                        sums,
                        "        y{r}_{place} = multiply_add(x{r}_{k}, w{place}_{k}, y{r}_{place});"
                    );
                }
            }
        }
        let (before, within) = match held {
            true => (loads, sums),
            false => (
                String::new(),
                format!(
                    "        for (var k = 0u; k < {}u; k++) {{\n{loads}{sums}        }}\n",
                    self.from.1
                ),
            ),
        };

        let mut code = format!(
            "    {{\n{before}    for (var tile = 0u; tile < {}u; tile++) {{\n",
            tiling.count
        );
        for (r, (place, j)) in rows.clone().flat_map(|r| targets().map(move |target| (r, target))) {
            emit!(code, "        var y{r}_{place} = {};", (self.start)(&j));
        }
        code += &within;
        for (r, (place, j)) in rows.flat_map(|r| targets().map(move |target| (r, target))) {
            let at = format!("{} + {j}", row(r));
            emit!(
                code,
                "        activations[{at} + {}u] = {};",
                self.to.0,
                (self.finish)(&format!("y{r}_{place}"), &at)
            );
        }
        code + "    }\n    }\n"
    }
}

/// How a layer's weight gradient is cut into tiles.
struct GradientTiling {
    layer: Layer,
    outputs_are_wide: bool,
    wide: Tiling,
    narrow: Tiling,
    /// Workgroups across the wide side.
    groups: u32,
}

fn gradient_tilings(shape: &Shape) -> impl Iterator<Item = GradientTiling> {
    let [most_wide, most_narrow] = shape.tuning.gradient_tile;
    let across = shape.tuning.gradient_group[0];
    shape.network.layers.iter().map(move |&layer| {
        let blocks = layer.inputs.max(layer.outputs);
        let wide = Tiling::new(blocks, most_wide.min(blocks.div_ceil(across)));
        GradientTiling {
            layer,
            outputs_are_wide: layer.outputs >= layer.inputs,
            wide,
            narrow: Tiling::new(layer.inputs.min(layer.outputs), most_narrow),
            groups: wide.count.div_ceil(across),
        }
    })
}

/// Workgroups along the x axis of `weight_gradients.wgsl`.
pub(crate) fn gradient_jobs(shape: &Shape) -> u32 {
    let layers: u32 =
        gradient_tilings(shape).map(|tiling| tiling.groups * tiling.narrow.count).sum();
    let summed_blocks = shape.network.size() + 1 - shape.network.first().biases_at;
    layers + summed_blocks.div_ceil(shape.tuning.gradient_group[0])
}

/// Blocks of weights that one of its invocations owns.
pub(crate) fn mean_gradient_tile(shape: &Shape) -> f64 {
    let invocations = gradient_jobs(shape) * shape.tuning.gradient_group[0];
    (f64::from(shape.network.multiplications() / 16) / f64::from(invocations)).max(1.0)
}

pub(super) fn layer_gradients(shape: &Shape) -> String {
    let mut code = String::from(
        "fn layer_gradient(job: u32, across: u32, first: u32, end: u32, partials: u32) {\n",
    );
    let mut jobs = 0;
    for tiling in gradient_tilings(shape) {
        let (start, groups) = (jobs, tiling.groups);
        jobs += groups * tiling.narrow.count;
        emit!(code, "    if job >= {start}u && job < {jobs}u {{");
        emit!(code, "        let wide = (job - {start}u) % {groups}u * TILES_ACROSS + across;");
        emit!(code, "        let narrow = (job - {start}u) / {groups}u;");
        emit!(
            code,
            "        if wide < {}u {{\n{}        }}\n    }}",
            tiling.wide.count,
            tiling.code()
        );
    }
    emit!(code, "}}\nconst LAYER_JOBS = {jobs}u;");
    code
}

impl GradientTiling {
    fn code(&self) -> String {
        let layer = self.layer;
        let input = |block| format!("transpose(activations[row + {}u + {block}])", layer.inputs_at);
        let derivative = |block| format!("activations[row + {}u + {block}]", layer.derivatives_at);
        let load = |is_output, block| if is_output { derivative(block) } else { input(block) };
        let (mut starts, mut sums, mut stores) = (String::new(), String::new(), String::new());
        for w in 0..self.wide.size {
            emit!(
                sums,
                "        let w{w} = {};",
                load(self.outputs_are_wide, self.wide.block("wide", w))
            );
        }
        for n in 0..self.narrow.size {
            emit!(
                sums,
                "        let n{n} = {};",
                load(!self.outputs_are_wide, self.narrow.block("narrow", n))
            );
            for w in 0..self.wide.size {
                let wide = (format!("w{w}"), self.wide.block("wide", w));
                let narrow = (format!("n{n}"), self.narrow.block("narrow", n));
                let (output, input) =
                    if self.outputs_are_wide { (wide, narrow) } else { (narrow, wide) };
                emit!(starts, "        var g{w}_{n} = ZERO_BLOCK;");
                emit!(
                    sums,
                    "        g{w}_{n} = multiply_add({}, {}, g{w}_{n});",
                    input.0,
                    output.0
                );
                let inside = format!(
                    "{} && {}",
                    self.wide.is_inside("wide", w),
                    self.narrow.is_inside("narrow", n)
                );
                let at = weights_at(layer, &output.1, &input.1);
                emit!(
                    stores,
                    "        if {inside} {{ add_partial_block(partials + {at}, g{w}_{n}); }}"
                );
            }
        }
        format!(
            "{starts}        for (var row = first; row < end; row += ROW_BLOCKS) {{\n{sums}        }}\n{stores}"
        )
    }
}
