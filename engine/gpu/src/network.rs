//! Where each weight of the actor and critic lives, and what it starts as.
//! `blocks.wgsl` and `rows.wgsl` describe the layouts.

use std::f64::consts::{SQRT_2, TAU};

use rollick_core::Plan;
use sha2::{Digest, Sha256};

/// Widths are padded to blocks of four.
pub(crate) fn blocks(width: usize) -> u32 {
    width.div_ceil(4) as u32
}

/// The layout that the actor and critic share, so that one kernel serves both.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network {
    /// Observations, each hidden layer, and the actor's outputs.
    widths: Vec<usize>,
    gaussian: bool,
    pub(crate) layers: Vec<Layer>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layer {
    /// In blocks.
    pub(crate) inputs: u32,
    pub(crate) outputs: u32,
    /// In vec4s from the network's start.
    pub(crate) weights_at: u32,
    pub(crate) biases_at: u32,
    /// In blocks from a row's start.
    pub(crate) inputs_at: u32,
    pub(crate) outputs_at: u32,
    pub(crate) derivatives_at: u32,
}

/// Numbers with a name, in row-major order. `places` index one run's weights, in floats.
pub(crate) struct Tensor {
    pub(crate) name: String,
    pub(crate) columns: usize,
    pub(crate) places: Vec<usize>,
}

impl Network {
    pub(crate) fn new(plan: &Plan) -> Self {
        let hidden = plan.experiment.learner.hidden.iter().map(|&width| width as usize);
        let outputs = plan.environment.policy_outputs();
        let widths: Vec<_> =
            [plan.observations()].into_iter().chain(hidden).chain([outputs]).collect();
        let sides: Vec<_> =
            widths.windows(2).map(|pair| (blocks(pair[0]), blocks(pair[1]))).collect();
        let units: u32 = sides.iter().map(|(_, outputs)| outputs).sum();

        let mut biases_at = sides.iter().map(|(inputs, outputs)| 4 * inputs * outputs).sum();
        let (mut weights_at, mut inputs_at) = (0, 0);
        let mut layers = Vec::new();
        for (inputs, outputs) in sides {
            let outputs_at = inputs_at + inputs;
            let derivatives_at = outputs_at + units;
            layers.push(Layer {
                inputs,
                outputs,
                weights_at,
                biases_at,
                inputs_at,
                outputs_at,
                derivatives_at,
            });
            weights_at += 4 * inputs * outputs;
            biases_at += outputs;
            inputs_at = outputs_at;
        }
        Self { widths, gaussian: !plan.environment.is_discrete(), layers }
    }

    pub(crate) fn widths(&self) -> &[usize] {
        &self.widths
    }

    pub(crate) fn first(&self) -> Layer {
        self.layers[0]
    }

    pub(crate) fn head(&self) -> Layer {
        self.layers[self.layers.len() - 1]
    }

    pub(crate) fn log_std_at(&self) -> u32 {
        self.head().biases_at + self.head().outputs
    }

    /// Of one network, in vec4s.
    pub(crate) fn size(&self) -> u32 {
        self.log_std_at() + self.head().outputs
    }

    /// Of both networks and the observation normaliser, in floats.
    pub(crate) fn run_size(&self) -> usize {
        8 * (self.size() + self.first().inputs) as usize
    }

    pub(crate) fn row_blocks(&self) -> u32 {
        self.head().derivatives_at + 2 * self.head().outputs + 1
    }

    /// Of one forward pass of one sample, padding included.
    pub(crate) fn multiplications(&self) -> u32 {
        4 * self.first().biases_at
    }

    /// Floating-point operations of one forward pass of the actor or the critic, without padding.
    pub(crate) fn useful_flops(&self, network: &str) -> f64 {
        let matrices = self
            .tensors()
            .into_iter()
            .filter(|tensor| tensor.name.starts_with(network) && tensor.name.ends_with("weight"));
        matrices.map(|matrix| 2.0 * matrix.places.len() as f64).sum()
    }

    /// Everything that a run has learned, without padding. A layer is `y = W x + b`.
    pub(crate) fn tensors(&self) -> Vec<Tensor> {
        let size = self.size() as usize;
        let vector = |name: String, at: usize, length: usize| Tensor {
            name,
            columns: length,
            places: (4 * at..4 * at + length).collect(),
        };
        let mut tensors = Vec::new();
        for (network, start) in [("actor", 0), ("critic", size)] {
            for (index, layer) in self.layers.iter().enumerate() {
                let is_value = network == "critic" && *layer == self.head();
                let (columns, rows) =
                    (self.widths[index], if is_value { 1 } else { self.widths[index + 1] });
                let place = |row: usize, column: usize| {
                    let block = row / 4 * layer.inputs as usize + column / 4;
                    4 * (start + layer.weights_at as usize + 4 * block + row % 4) + column % 4
                };
                let places =
                    (0..rows * columns).map(|at| place(at / columns, at % columns)).collect();
                tensors.push(Tensor {
                    name: format!("{network}.linear{index}.weight"),
                    columns,
                    places,
                });
                tensors.push(vector(
                    format!("{network}.linear{index}.bias"),
                    start + layer.biases_at as usize,
                    rows,
                ));
            }
        }
        if self.gaussian {
            tensors.push(vector(
                "log_std".into(),
                self.log_std_at() as usize,
                self.widths[self.layers.len()],
            ));
        }
        let variances_at = 2 * size + self.first().inputs as usize;
        tensors.push(vector("observation.mean".into(), 2 * size, self.widths[0]));
        tensors.push(vector("observation.variance".into(), variances_at, self.widths[0]));
        tensors
    }

    /// The weights of every run, each from its own seed. Matrices are orthogonal, biases zero, and
    /// the policy starts out nearly uniform.
    pub(crate) fn initial_weights(&self, plan: &Plan) -> Vec<f32> {
        let experiment = &plan.experiment;
        let (tensors, head) = (self.tensors(), format!("linear{}.weight", self.layers.len() - 1));
        let mut all = vec![0.0; experiment.seeds as usize * self.run_size()];
        for (weights, seed) in all.chunks_mut(self.run_size()).zip(experiment.seed..) {
            let mut rng = fastrand::Rng::with_seed(seed.into());
            for tensor in &tensors {
                let (name, count) = (tensor.name.as_str(), tensor.places.len());
                let mut matrix =
                    |gain| orthogonal(count / tensor.columns, tensor.columns, gain, &mut rng);
                let values = match name {
                    "log_std" => vec![experiment.learner.action_std.ln(); count],
                    "observation.variance" => vec![1.0; count],
                    _ if name.ends_with(&head) && name.starts_with("actor") => matrix(0.01),
                    _ if name.ends_with(&head) => matrix(experiment.learner.value_head_gain),
                    _ if name.ends_with("weight") => matrix(SQRT_2),
                    _ => continue,
                };
                for (&place, value) in tensor.places.iter().zip(values) {
                    weights[place] = value as f32;
                }
            }
        }
        all
    }

    /// For each run, the SHA-256 of its tensors in order, as little-endian floats.
    pub(crate) fn hashes(&self, all_weights: &[f32]) -> Vec<String> {
        let places: Vec<_> = self.tensors().into_iter().flat_map(|tensor| tensor.places).collect();
        let hash = |weights: &[f32]| {
            let bytes: Vec<_> = places.iter().flat_map(|&at| weights[at].to_le_bytes()).collect();
            hex::encode(Sha256::digest(bytes))
        };
        all_weights.chunks(self.run_size()).map(hash).collect()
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
