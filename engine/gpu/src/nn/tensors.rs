//! A run's weights as named tensors without padding, and what they start as. A layer is `y = W x + b`.

use std::f64::consts::{SQRT_2, TAU};
use std::ops::Range;

use rollick_core::experiment::Layer as Declared;
use sha2::{Digest, Sha256};

use super::layers::{Layer, Linear};
use super::{Network, Networks};
use crate::runtime::{Layout, Tensor, Type};

/// How far an input of one deviation moves a gate's sum at the start. It moves a candidate by about 1.
const GATE_GAIN: f64 = 0.5;

enum Initial {
    Constant(f64),
    Given(Vec<f64>),
    /// Its rows or its columns are orthogonal, and this long.
    Orthogonal(f64),
}

/// `at` is in floats.
fn vector(name: String, at: usize, length: usize, value: f64) -> (Tensor, Initial) {
    (Tensor::floats(name, &[length], move |_, column| at + column), Initial::Constant(value))
}

impl Linear {
    /// The weights and biases of some of its outputs, in the network that starts at the float `start`.
    fn tensors(
        self,
        name: String,
        start: usize,
        rows: Range<usize>,
        columns: usize,
        gain: f64,
    ) -> [(Tensor, Initial); 2] {
        let place = move |row: usize, column: usize| {
            let row = rows.start + row;
            let block = row / 4 * self.inputs as usize + column / 4;
            start + 4 * (self.weights_at as usize + 4 * block + row % 4) + column % 4
        };
        let weight = Tensor::floats(format!("{name}.weight"), &[rows.len(), columns], place);
        let biases_at = start + 4 * self.biases_at as usize + rows.start;
        [(weight, Initial::Orthogonal(gain)), vector(name + ".bias", biases_at, rows.len(), 0.0)]
    }
}

impl Networks {
    /// All that a run has learned: its networks, and the means and variances that normalise their inputs.
    pub(crate) fn weights(&self) -> Layout {
        let count = self.list.len() as u32 + self.workload.members;
        let (inputs, shape) = (Type::blocks(self.input_blocks()), [self.observations()]);
        let mut layout =
            Layout::flat("WEIGHTS").field("networks", Type::blocks(count * self.size()));
        layout.tensors.extend(self.parameters().into_iter().map(|(tensor, _)| tensor));
        for (field, name) in [("means", "mean"), ("variances", "variance")] {
            layout = layout.saved(field, inputs, &format!("observation.{name}"), &shape);
            if let count @ 1.. = self.workload.privileged {
                layout = layout.saving(field, shape[0], &format!("privileged.{name}"), &[count]);
            }
        }
        self.with_pool(layout)
    }

    /// The vec4s of a slot of the pool: the first network, and then the means and the variances.
    pub(crate) fn snapshot_size(&self) -> u32 {
        self.size() + 2 * self.input_blocks()
    }

    /// Each tensor of the policy has a twin in the pool, whose first axis is the slot.
    fn with_pool(&self, layout: Layout) -> Layout {
        let (slots, size) = (self.workload.pool, 4 * self.snapshot_size() as usize);
        let mut layout = layout.field("pool", Type::blocks(slots * self.snapshot_size()));
        let (start, network) = (layout.range("pool").start, 4 * self.size() as usize);
        let between = layout.range("means").start - network;
        let is_policys =
            |one: &&Tensor| one.name.starts_with("actor.") || one.name.starts_with("observation.");
        let twin = |tensor: &Tensor| {
            let (place, rows) =
                (tensor.place.clone(), tensor.shape.iter().rev().skip(1).product::<usize>());
            let skipped = if tensor.name.starts_with("actor.") { 0 } else { between };
            let place =
                move |row, column| start + row / rows * size + place(row % rows, column) - skipped;
            Tensor::floats(
                format!("pool.{}", tensor.name),
                &[&[slots as usize], &tensor.shape[..]].concat(),
                place,
            )
        };
        let twins = Vec::from_iter(
            layout.tensors.iter().filter(|_| slots > 0).filter(is_policys).map(twin),
        );
        layout.tensors.extend(twins);
        layout
    }

    fn parameters(&self) -> Vec<(Tensor, Initial)> {
        let each = || (0..).step_by(4 * self.size() as usize).zip(&self.list);
        let mut tensors: Vec<_> =
            each().flat_map(|(start, network)| self.layers_of(start, network)).collect();
        tensors.extend(each().filter_map(|(start, network)| {
            let (name, count, value) = network.parameters?;
            let name = network.original.map_or(name.into(), |_| format!("{}.{name}", network.name));
            Some(vector(name, start + 4 * self.log_std_at() as usize, count, value))
        }));
        tensors
    }

    fn layers_of(&self, start: usize, network: &Network) -> Vec<(Tensor, Initial)> {
        let own = network
            .layers
            .iter()
            .filter(|one| matches!(one, Declared::Linear { .. } | Declared::LayerNorm { .. }));
        let (named, mut all) = (|name: &str| format!("{}.{name}", network.name), Vec::new());
        if let Declared::Memory { inputs, .. } = network.layers[0] {
            all.extend(self.cell_of(start, network, inputs));
        }
        for pair in own.zip(&self.layers) {
            match pair {
                (&Declared::Linear { ref name, inputs, outputs }, &Layer::Linear(layer)) => {
                    let gain = if layer == self.head() { network.head_gain } else { SQRT_2 };
                    let part = |name, rows| layer.tensors(named(name), start, rows, inputs, gain);
                    let second = network.second_head.filter(|_| layer == self.head());
                    let half = if second.is_some() { outputs / 2 } else { outputs };
                    all.extend(part(name, 0..half));
                    all.extend(second.into_iter().flat_map(|name| part(name, half..outputs)));
                }
                (Declared::LayerNorm { name, width }, Layer::LayerNorm(norm)) => {
                    let block = self.log_std_at() + self.head_blocks() + norm.at;
                    let scales_at = start + 4 * block as usize;
                    let shifts_at = scales_at + width.next_multiple_of(4);
                    all.push(vector(named(name) + ".weight", scales_at, *width, 1.0));
                    all.push(vector(named(name) + ".bias", shifts_at, *width, 0.0));
                }
                _ => panic!("`{}` has other kinds of layer than the first network", network.name),
            }
        }
        all
    }

    fn cell_of(&self, start: usize, network: &Network, inputs: usize) -> Vec<(Tensor, Initial)> {
        let cell = self.cell;
        // This gives the rows, which may outnumber the columns, a length of about 1.
        let gain = (cell.units as f64 / inputs as f64).max(1.0).sqrt();
        let starts = [
            (GATE_GAIN * gain, Initial::Given(cell.first_gate_biases())),
            (gain, Initial::Constant(0.0)),
        ];
        let tensors = |(part, (gain, biases)): (usize, (f64, Initial))| {
            let name =
                |tensor| format!("{}.{}.{tensor}", network.name, Declared::MEMORY_PARTS[part]);
            let weight = move |unit, input| start + cell.place(part, unit, Some(input));
            let bias = move |_, unit| start + cell.place(part, unit, None);
            [
                (
                    Tensor::floats(name("weight"), &[cell.units, inputs], weight),
                    Initial::Orthogonal(gain),
                ),
                (Tensor::floats(name("bias"), &[cell.units], bias), biases),
            ]
        };
        starts.into_iter().enumerate().flat_map(tensors).collect()
    }

    /// The weights of a run for each seed.
    pub(crate) fn initial_weights(&self, seeds: Range<u32>) -> Vec<f32> {
        let (layout, parameters) = (self.weights(), self.parameters());
        let first = layout.range("variances").start;
        let variances = first..first + self.observations() + self.workload.privileged;
        let mut all = vec![0.0; seeds.len() * layout.words()];
        for (weights, seed) in all.chunks_mut(layout.words()).zip(seeds) {
            let mut rng = fastrand::Rng::with_seed(seed.into());
            for (tensor, initial) in &parameters {
                let (places, shape) = (tensor.places(), &tensor.shape);
                let values = match *initial {
                    Initial::Constant(value) => vec![value; places.len()],
                    Initial::Given(ref values) => values.clone(),
                    Initial::Orthogonal(gain) => orthogonal(shape[0], shape[1], gain, &mut rng),
                };
                places.into_iter().zip(values).for_each(|(at, value)| weights[at] = value as f32);
            }
            weights[variances.clone()].fill(1.0);
            self.copy_originals(weights);
        }
        all
    }

    /// Makes each copy among one run's networks the same as its original.
    pub(crate) fn copy_originals(&self, weights: &mut [f32]) {
        let floats = 4 * self.size() as usize;
        for (index, network) in self.list.iter().enumerate() {
            if let Some(original) = network.original.map(|original| original as usize) {
                weights.copy_within(original * floats..(original + 1) * floats, index * floats);
            }
        }
    }

    /// For each run, the SHA-256 of its tensors in order, as little-endian floats.
    pub(crate) fn hashes(&self, all_weights: &[f32]) -> Vec<String> {
        let layout = self.weights();
        let places: Vec<_> = layout.tensors.iter().flat_map(Tensor::places).collect();
        let hash = |weights: &[f32]| {
            let bytes: Vec<_> = places.iter().flat_map(|&at| weights[at].to_le_bytes()).collect();
            hex::encode(Sha256::digest(bytes))
        };
        all_weights.chunks(layout.words()).map(hash).collect()
    }
}

/// A random matrix, row-major, whose rows or columns (the fewer) are orthogonal and `gain` long.
fn orthogonal(rows: usize, columns: usize, gain: f64, rng: &mut fastrand::Rng) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut basis: Vec<Vec<f64>> = Vec::new();
    for _ in 0..rows.min(columns) {
        let normal = |_| (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos();
        let mut vector: Vec<_> = (0..rows.max(columns)).map(normal).collect();
        for earlier in &basis {
            let along = dot(&vector, earlier);
            vector.iter_mut().zip(earlier).for_each(|(x, e)| *x -= along * e);
        }
        let length = dot(&vector, &vector).sqrt();
        basis.push(vector.iter().map(|x| x / length).collect());
    }
    let entry = |row: usize, column: usize| {
        if rows < columns { basis[row][column] } else { basis[column][row] }
    };
    (0..rows * columns).map(|at| gain * entry(at / columns, at % columns)).collect()
}
