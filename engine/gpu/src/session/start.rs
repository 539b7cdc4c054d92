//! Begins a run from a saved policy, or from a clone of demonstrations. Either fixes the observation
//! normaliser for good, and is the policy that a KL penalty keeps close to. Otherwise an offline learner's log fixes it.

use rollick_core::Error;
use rollick_core::experiment::Beginning;
use rollick_core::experiment::teaching::Policy;
use rollick_core::message::Failure;

use crate::experience::{Batch, Shape};
use crate::learners::cloning;
use crate::runtime::{Gpu, Pipelines, Refusal, Task, run_now};

/// `batch` is untrained, and its teaching has been checked.
pub(super) async fn begin(gpu: &Gpu, batch: &Batch) -> Result<(), Refusal> {
    let (shape, experiment) = (&batch.shape, &batch.shape.plan.experiment);
    let teaching = &experiment.teaching;
    match (experiment.start.from, &teaching.demonstrations, &teaching.policy) {
        (Beginning::Demonstrations, Some(shown), _) => {
            let normaliser = cloning::normaliser(shape, shown);
            write_normaliser(gpu, batch, normaliser.clone());
            let records = cloning::records(shape, shown, &normaliser);
            let cloned =
                clone_behaviour(gpu, batch, &records, shown.steps().count() as u32).await?;
            write_weights(gpu, batch, cloned, &[]);
        }
        (Beginning::Policy, _, Some(policy)) => {
            write_weights(gpu, batch, shape.initial_weights(), &tensors_of(shape, policy)?);
        }
        _ => {
            if let Some(log) = shape.log.as_ref().filter(|_| experiment.learner.kind.is_offline()) {
                let moments =
                    log.binding.observations.iter().map(|[place, _]| log.dataset.moments(*place));
                let (means, variances) =
                    moments.map(|[mean, deviation]| (mean, deviation * deviation)).unzip();
                write_normaliser(gpu, batch, [means, variances]);
            }
        }
    }
    Ok(())
}

/// `normaliser` is the means and the variances.
fn write_normaliser(gpu: &Gpu, batch: &Batch, normaliser: [Vec<f32>; 2]) {
    let named = ["observation.mean", "observation.variance"].map(String::from);
    let given = Vec::from_iter(named.into_iter().zip(normaliser));
    write_weights(gpu, batch, batch.shape.initial_weights(), &given);
}

/// Writes `all` with these tensors in every run, and with each frozen network a copy of its original.
fn write_weights(gpu: &Gpu, batch: &Batch, mut all: Vec<f32>, given: &[(String, Vec<f32>)]) {
    let (networks, layout) = (&batch.shape.networks, batch.shape.networks.weights());
    for weights in all.chunks_mut(layout.words()) {
        for (name, values) in given {
            let tensor = layout.tensors.iter().filter(|tensor| tensor.name == *name);
            let places = tensor.flat_map(|tensor| tensor.places());
            places.zip(values).for_each(|(place, &value)| weights[place] = value);
        }
        networks.copy_originals(weights);
    }
    gpu.write(&batch.state["weights"], &all);
}

fn tensors_of(shape: &Shape, policy: &Policy) -> Result<Vec<(String, Vec<f32>)>, Error> {
    let mut given = Vec::new();
    for tensor in shape.networks.weights().tensors {
        let is_needed =
            tensor.name.starts_with("actor.") || tensor.name.starts_with("observation.");
        let count = tensor.shape.iter().product::<usize>();
        let found = policy.tensors.0.get(&tensor.name);
        let values = found.map(|found| bytemuck::cast_slice::<_, f32>(&found.words));
        match values.filter(|all| all.len() == count && all.iter().all(|x| x.is_finite())) {
            Some(values) => given.push((tensor.name, values.into())),
            None if is_needed => {
                return Err(Error::new(format!("the saved policy's `{}` is damaged", tensor.name)));
            }
            None => {}
        }
    }
    Ok(given)
}

/// Returns the weights of every run.
async fn clone_behaviour(
    gpu: &Gpu,
    batch: &Batch,
    records: &[u32],
    count: u32,
) -> Result<Vec<f32>, Failure> {
    // It has moments of its own, so that the learner's optimiser starts afresh.
    let moments = gpu.buffer(batch.state["optimiser"].0.size());
    let buffers = batch.buffers.with([("shown", gpu.buffer_of(records)), ("optimiser", moments)]);
    let (pass, generate) =
        (cloning::pass(&batch.shape, count), |name: &str| cloning::generated(&batch.shape, name));
    let task = Pipelines::default().task(gpu, pass, &buffers, &generate).await?;
    let reads =
        run_now(gpu, Task { sure_share: 1.0, ..task }.reading(&batch.state["weights"])).await?;
    Ok(bytemuck::pod_collect_to_vec(&reads[0]))
}
