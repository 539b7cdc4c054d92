//! Begins a run from a saved policy, or from a clone of demonstrations. Either fixes the observation
//! normaliser for good, and is the policy that a KL penalty keeps close to.

use std::rc::Rc;

use rollick_core::experiment::teaching::{Demonstrations, Policy};
use rollick_core::experiment::{Beginning, LearnerKind};
use rollick_core::{Error, Result};

use super::optimiser::{self, Minibatch};
use crate::batch::Batch;
use crate::gpu::Gpu;
use crate::kernel::Kernel;
use crate::pump::run_now;
use crate::session::Refusal;
use crate::shape::{Role, Shape};
use crate::task::{self, Pass, Task};

/// As a share of an observation's declared range. One that never varied in the demonstrations would
/// otherwise be blown up as soon as it does.
const LEAST_DEVIATION: f32 = 0.02;
/// SAC's tanh never reaches a control's bound, so it aims just inside.
const SQUASHED_BOUND: f32 = 0.99;

/// `batch` is untrained, and its teaching has been checked.
pub(crate) async fn begin(gpu: &Gpu, batch: &Batch) -> std::result::Result<(), Refusal> {
    let (shape, experiment) = (&batch.shape, &batch.shape.plan.experiment);
    match (experiment.start.from, &experiment.teaching.demonstrations, &experiment.teaching.policy)
    {
        (Beginning::Demonstrations, Some(shown), _) => {
            let normaliser = normaliser(shape, shown);
            let named = ["observation.mean", "observation.variance"].map(String::from);
            let given: Vec<_> = named.into_iter().zip(normaliser.clone()).collect();
            write_weights(gpu, batch, shape.initial_weights(), &given);
            let cloned = clone_behaviour(gpu, batch, &samples(shape, shown, &normaliser)).await?;
            write_weights(gpu, batch, cloned, &[]);
        }
        (Beginning::Policy, _, Some(policy)) => {
            write_weights(gpu, batch, shape.initial_weights(), &tensors_of(shape, policy)?);
        }
        _ => {}
    }
    Ok(())
}

/// Writes `all` with these tensors in every run, and with each frozen network a copy of its original.
fn write_weights(gpu: &Gpu, batch: &Batch, mut all: Vec<f32>, given: &[(String, Vec<f32>)]) {
    let network = &batch.shape.network;
    let tensors = network.tensors();
    for weights in all.chunks_mut(network.run_size()) {
        for (name, values) in given {
            let places = tensors
                .iter()
                .filter(|tensor| tensor.name == *name)
                .flat_map(|tensor| &tensor.places);
            places.zip(values).for_each(|(&place, &value)| weights[place] = value);
        }
        network.copy_originals(weights);
    }
    gpu.write(&batch.state.weights, &all);
}

fn tensors_of(shape: &Shape, policy: &Policy) -> Result<Vec<(String, Vec<f32>)>> {
    let mut given = Vec::new();
    for tensor in shape.network.tensors() {
        let is_needed =
            tensor.name.starts_with("actor.") || tensor.name.starts_with("observation.");
        let found = policy
            .tensors
            .0
            .get(&tensor.name)
            .map(|found| bytemuck::cast_slice::<_, f32>(&found.words));
        match found.filter(|found| {
            found.len() == tensor.places.len() && found.iter().all(|x| x.is_finite())
        }) {
            Some(values) => given.push((tensor.name, values.into())),
            None if is_needed => {
                return Err(Error::new(format!("the saved policy's `{}` is damaged", tensor.name)));
            }
            None => {}
        }
    }
    Ok(given)
}

/// The means and the variances of the demonstrations' observations.
fn normaliser(shape: &Shape, shown: &Demonstrations) -> [Vec<f32>; 2] {
    let count = shown.steps().count() as f64;
    let mean_of = |of: &dyn Fn(&[f32]) -> f32| {
        (shown.steps().map(|(seen, _)| f64::from(of(seen))).sum::<f64>() / count) as f32
    };
    let means: Vec<_> =
        (0..shape.plan.observations()).map(|at| mean_of(&|seen| seen[at])).collect();
    let variance = |(at, mean): (usize, &f32)| {
        let declared = shape.plan.environment.observation.get_index(at);
        let range = declared.map_or(1.0, |(_, quantity)| quantity.range[1] - quantity.range[0]);
        mean_of(&|seen| (seen[at] - mean).powi(2)).max((LEAST_DEVIATION * range).powi(2))
    };
    let variances = means.iter().enumerate().map(variance).collect();
    [means, variances]
}

/// Each step as `Shown` in `cloning.wgsl`.
fn samples(
    shape: &Shape,
    shown: &Demonstrations,
    [means, variances]: &[Vec<f32>; 2],
) -> Vec<Vec<f32>> {
    let (learner, environment) = (&shape.plan.experiment.learner, &shape.plan.environment);
    let clip = learner.observation_clip as f32;
    // As in `policy.wgsl`.
    let normalised = |(at, raw): (usize, &f32)| match learner.normalize_observations {
        true => ((raw - means[at]) / (variances[at] + 1e-8).sqrt()).clamp(-clip, clip),
        false => *raw,
    };
    let wanted = |(at, action): (usize, &f32)| {
        let Some((_, control)) = environment.controls.get_index(at) else { return *action };
        let [low, high] = control.range;
        let unit = ((2.0 * action - low - high) / (high - low)).clamp(-1.0, 1.0);
        if learner.kind == LearnerKind::Sac { (SQUASHED_BOUND * unit).atanh() } else { unit }
    };
    let (inputs, actions) =
        (4 * shape.network.first().inputs as usize, 4 * shape.action_blocks() as usize);
    let sample = |(observation, action): (&[f32], &[f32])| {
        let mut floats: Vec<_> = observation.iter().enumerate().map(normalised).collect();
        floats.resize(inputs, 0.0);
        floats.extend(action.iter().enumerate().map(wanted));
        floats.resize(inputs + actions, 0.0);
        floats
    };
    shown.steps().map(sample).collect()
}

/// Those that cloning dispatches.
pub(crate) fn kernels(shape: &Shape) -> Vec<Kernel> {
    let all =
        [Kernel::Cloning, Kernel::WeightGradients, Kernel::SumGradients, Kernel::Adam].into_iter();
    all.filter(|kernel| *kernel != Kernel::WeightGradients || !shape.is_resident()).collect()
}

/// Returns the weights of every run.
async fn clone_behaviour(
    gpu: &Gpu,
    batch: &Batch,
    samples: &[Vec<f32>],
) -> std::result::Result<Vec<f32>, Refusal> {
    let (shape, floats) = (&batch.shape, samples.concat());
    // With moments of its own, so that the learner's optimiser starts afresh.
    let mut stand_in = Batch { rollout: gpu.buffer(4 * floats.len() as u64), ..batch.clone() };
    stand_in.state.optimiser = gpu.buffer(shape.bytes(Role::Optimiser));
    gpu.write(&stand_in.rollout, &floats);

    let pipelines = Rc::new(task::compile(gpu, shape, &kernels(shape)).await?);
    let mut pass = Pass::new(batch, pipelines, stand_in.bind(gpu, &batch.state.lanes), 0);
    let start = &shape.plan.experiment.start;
    for step in 0..start.cloning_steps {
        let rate = start.cloning_rate * (1.0 - f64::from(step) / f64::from(start.cloning_steps));
        let minibatch = Minibatch::of_demonstrations(samples.len() as u32, rate as f32);
        pass.update = step;
        optimiser::gradient(&mut pass, Kernel::Cloning, &minibatch);
        optimiser::adam(&mut pass, &minibatch);
    }
    let task = Task { sure_share: 1.0, ..pass.into() };
    let reads =
        run_now(gpu, task.reading(&batch.state.weights, shape.bytes(Role::Weights))).await?;
    Ok(bytemuck::pod_collect_to_vec(&reads[0]))
}
