//! What weights start as.

use std::f64::consts::{SQRT_2, TAU};

use rollick_core::Plan;

use super::Network;

/// Small beside a written term, and enough for the ensemble to disagree.
const REWARD_HEAD_GAIN: f64 = 0.1;

impl Network {
    /// The weights of every run, each from its own seed. Matrices are orthogonal, biases zero, and
    /// the policy starts out nearly uniform.
    pub(crate) fn initial_weights(&self, plan: &Plan) -> Vec<f32> {
        let (experiment, learner) = (&plan.experiment, &plan.experiment.learner);
        let (tensors, head) = (self.tensors(), format!("linear{}.weight", self.layers.len() - 1));
        let mut all = vec![0.0; experiment.seeds as usize * self.run_size()];
        for (weights, seed) in all.chunks_mut(self.run_size()).zip(experiment.seed..) {
            let mut rng = fastrand::Rng::with_seed(seed.into());
            for tensor in &tensors {
                let (name, count) = (tensor.name.as_str(), tensor.places.len());
                let mut matrix =
                    |gain| orthogonal(count / tensor.columns, tensor.columns, gain, &mut rng);
                let values = match name {
                    "log_std" => vec![learner.action_std.ln(); count],
                    "log_temperature" => vec![learner.own.sac.temperature.ln()],
                    "observation.variance" => vec![1.0; count],
                    "actor.spread.weight" => matrix(0.01),
                    _ if name.ends_with(&head) && name.starts_with("actor") => matrix(0.01),
                    _ if name.ends_with(&head) && name.starts_with("reward") => {
                        matrix(REWARD_HEAD_GAIN)
                    }
                    _ if name.ends_with(&head) => matrix(learner.value_head_gain),
                    _ if tensor.is_matrix => matrix(SQRT_2),
                    _ if name.ends_with("weight") => vec![1.0; count],
                    _ => continue,
                };
                for (&place, value) in tensor.places.iter().zip(values) {
                    weights[place] = value as f32;
                }
            }
            self.copy_originals(weights);
        }
        all
    }

    /// Makes each of one run's frozen networks the same as its original.
    pub(crate) fn copy_originals(&self, weights: &mut [f32]) {
        let floats = 4 * self.size() as usize;
        for (index, instance) in self.instances.iter().enumerate() {
            if let Some(original) = instance.original {
                weights.copy_within(original * floats..(original + 1) * floats, index * floats);
            }
        }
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
