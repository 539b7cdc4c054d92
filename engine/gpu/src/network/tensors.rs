//! A run's weights as named tensors, without padding. A layer is `y = W x + b`.

use std::ops::Range;

use rollick_core::experiment::LearnerKind;
use sha2::{Digest, Sha256};

use super::{Layer, Network};

/// Numbers with a name, in row-major order. `places` index one run's weights, in floats.
pub(crate) struct Tensor {
    pub(crate) name: String,
    pub(crate) columns: usize,
    pub(crate) places: Vec<usize>,
    pub(crate) is_matrix: bool,
}

/// `at` is in floats.
fn vector(name: String, at: usize, length: usize) -> Tensor {
    Tensor { name, columns: length, places: (at..at + length).collect(), is_matrix: false }
}

/// Some of a layer's outputs, in the network that starts at the vec4 `start`.
fn linear(
    name: &str,
    start: usize,
    layer: Layer,
    rows: Range<usize>,
    columns: usize,
) -> [Tensor; 2] {
    let place = |row: usize, column: usize| {
        let block = row / 4 * layer.inputs as usize + column / 4;
        4 * (start + layer.weights_at as usize + 4 * block + row % 4) + column % 4
    };
    let places = rows.clone().flat_map(|row| (0..columns).map(move |column| place(row, column)));
    let biases_at = 4 * (start + layer.biases_at as usize) + rows.start;
    [
        Tensor {
            name: format!("{name}.weight"),
            columns,
            places: places.collect(),
            is_matrix: true,
        },
        vector(format!("{name}.bias"), biases_at, rows.len()),
    ]
}

impl Network {
    /// Everything that a run has learned.
    pub(crate) fn tensors(&self) -> Vec<Tensor> {
        let mut tensors: Vec<_> =
            (0..self.instances.len()).flat_map(|at| self.layers_of(at)).collect();
        for (index, instance) in self.instances.iter().enumerate() {
            let at = 4 * (index * self.size() as usize + self.log_std_at() as usize);
            let gaussian = |name: &str| vector(name.into(), at, instance.outputs);
            tensors.extend(match (self.kind, instance.name) {
                (LearnerKind::Sac, "actor") => Some(vector("log_temperature".into(), at, 1)),
                _ if self.is_discrete || self.kind == LearnerKind::Es => None,
                (_, "actor") => Some(gaussian("log_std")),
                (_, "reference") => Some(gaussian("reference.log_std")),
                _ => None,
            });
        }
        let (means_at, observations) =
            ((self.count() * self.size()) as usize, self.instances[0].inputs);
        let variances_at = means_at + self.first().inputs as usize;
        tensors.push(vector("observation.mean".into(), 4 * means_at, observations));
        tensors.push(vector("observation.variance".into(), 4 * variances_at, observations));
        tensors
    }

    fn layers_of(&self, instance: usize) -> Vec<Tensor> {
        let (name, start) = (self.instances[instance].name, instance * self.size() as usize);
        let mut tensors = Vec::new();
        for (number, (&layer, (inputs, outputs))) in
            self.layers.iter().zip(self.sides(instance)).enumerate()
        {
            let has_spread = self.kind == LearnerKind::Sac && instance == 0 && layer == self.head();
            let rows = if has_spread { outputs / 2 } else { outputs };
            tensors.extend(linear(
                &format!("{name}.linear{number}"),
                start,
                layer,
                0..rows,
                inputs,
            ));
            if has_spread {
                tensors.extend(linear("actor.spread", start, layer, rows..outputs, inputs));
            }
            if self.is_normed() && layer != self.head() {
                let scales_at =
                    start + (self.log_std_at() + self.head().outputs + layer.norm_at) as usize;
                let shifts_at = scales_at + layer.outputs as usize;
                tensors.push(vector(format!("{name}.norm{number}.weight"), 4 * scales_at, outputs));
                tensors.push(vector(format!("{name}.norm{number}.bias"), 4 * shifts_at, outputs));
            }
        }
        tensors
    }

    /// Of a run's weights, how many floats come before the first that the optimiser leaves alone.
    pub(crate) fn trained_floats(&self) -> usize {
        4 * (self.trained() * self.size()) as usize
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
