//! Evaluates one policy at every point of a grid of parameters. Each point stands in for a run, and all
//! play the same episodes, so that they differ by their parameters alone.

use std::rc::Rc;

use rollick_core::robustness::{self, Axis, Robustness};
use rollick_core::{Error, Plan, Result};

use crate::batch::{Batch, State};
use crate::gpu::Gpu;
use crate::records::{Run, Settings};
use crate::shape::{Role, Shape};
use crate::task::{Pass, Pipelines, Task};
use crate::train::evaluation;
use crate::wgsl::describe_fault;

/// No evaluation of training has the episodes of this update.
const UPDATE: u32 = u32::MAX;

pub(super) fn task(
    gpu: &Gpu,
    batch: &Batch,
    pipelines: Rc<Pipelines>,
    run: u32,
    axes: &[Axis],
) -> Result<Task> {
    let plan = &batch.shape.plan;
    let at_point = |values: Vec<f64>| {
        let mut settings = Settings::new(plan, plan.experiment.seed + run);
        for (Axis { param, .. }, value) in axes.iter().zip(values) {
            let index = plan.environment.params.get_index_of(param);
            settings.params
                [index.ok_or_else(|| Error::new(format!("there is no parameter `{param}`")))?] =
                [value as f32; 2];
        }
        Ok(settings)
    };
    let settings: Vec<_> =
        robustness::points(axes)?.into_iter().map(at_point).collect::<Result<_>>()?;
    let mut shape = Shape::clone(&batch.shape);
    shape.plan.experiment.seeds = settings.len() as u32;
    if shape.bytes(Role::EvaluationLanes) > gpu.buffer_limit {
        return Err(Error::new("this grid is too large for the adapter")
            .with_help("take fewer points, or lower `evaluation.episodes`"));
    }
    let buffer = |role| gpu.buffer(shape.bytes(role));
    let stand_in = Batch {
        settings: buffer(Role::Settings),
        state: State { runs: buffer(Role::Runs), ..batch.state.clone() },
        evaluation_lanes: buffer(Role::EvaluationLanes),
        scratch: gpu.buffer(evaluation::result_bytes(&shape)),
        shape: Rc::new(shape),
        ..batch.clone()
    };
    gpu.write(&stand_in.settings, &settings);
    let mut pass =
        Pass::new(&stand_in, pipelines, stand_in.bind(gpu, &stand_in.evaluation_lanes), UPDATE);
    evaluation::play_policy(&mut pass, run);
    Ok(Task::from(pass).reading(&stand_in.state.runs, stand_in.shape.bytes(Role::Runs)))
}

pub(super) fn results(plan: &Plan, axes: &[Axis], points: &[Run]) -> Robustness {
    let fault = points.iter().find(|point| point.fault != 0).map(|point| {
        let (culprit, cause) = describe_fault(plan, point.fault, &[]);
        format!("{culprit} {cause}")
    });
    Robustness {
        axes: axes.to_vec(),
        scores: points.iter().map(|point| (point.evaluated != 0).then_some(point.score)).collect(),
        fault,
    }
}
