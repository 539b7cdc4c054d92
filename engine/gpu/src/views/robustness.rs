//! Evaluates one policy at every point of a grid of parameters. Each point stands in for a run, and all
//! play the same episodes, so that they differ by their parameters alone.

use rollick_core::message::Viewed;
use rollick_core::robustness::{self, Axis, Robustness};
use rollick_core::{Error, Plan, Result};

use super::{Contents, Job};
use crate::environment::describe_fault;
use crate::experience::evaluation::{self, Purpose};
use crate::experience::{Pass, Run, settings};

/// No evaluation of training has the episodes of this update.
const UPDATE: u32 = u32::MAX;

pub(super) fn job(mut pass: Pass, axes: Vec<Axis>, limit: u64) -> Result<Job> {
    let (shape, run, points) = (pass.shape.clone(), pass.runs.start, robustness::points(&axes)?);
    let own = settings::of(shape.learner, &shape.plan, shape.plan.experiment.seed + run);
    let mut words = Vec::new();
    for values in &points {
        let mut settings = own.words.clone();
        let params: &mut [[f32; 2]] =
            bytemuck::cast_slice_mut(&mut settings[own.layout.range("params")]);
        for (Axis { param, .. }, value) in axes.iter().zip(values) {
            let unknown = || Error::new(format!("there is no parameter `{param}`"));
            let index = shape.plan.environment.params.get_index_of(param).ok_or_else(unknown)?;
            params[index] = [*value as f32; 2];
        }
        words.extend(settings);
    }
    let count = points.len() as u32;
    let sizes =
        ["runs", "evaluation_lanes", "episodes"].map(|name| (name, shape.array(name).bytes(count)));
    if sizes.iter().any(|(_, bytes)| *bytes > limit) {
        return Err(Error::new("this grid is too large for the adapter")
            .with_help("take fewer points, or lower `evaluation.episodes`"));
    }
    let mut buffers = Vec::from(sizes.map(|(name, bytes)| (name, Contents::Zeros(bytes))));
    buffers.push(("settings", Contents::Words(words)));
    (pass.runs, pass.update) = (0..count, UPDATE);
    evaluation::play(&mut pass, Purpose::PolicyOf(run));
    let answer = move |reads: &[Vec<u32>]| {
        Viewed::Robustness(results(&shape.plan, axes, bytemuck::cast_slice(&reads[0])))
    };
    Ok(Job { pass, buffers, reads: vec!["runs"], answer: Box::new(answer) })
}

fn results(plan: &Plan, axes: Vec<Axis>, points: &[Run]) -> Robustness {
    let fault = points.iter().find(|point| point.fault != 0).map(|point| {
        let (culprit, cause) = describe_fault(plan, point.fault, &[]);
        format!("{culprit} {cause}")
    });
    let scores = points.iter().map(|point| (point.evaluated != 0).then_some(point.score));
    Robustness { axes, scores: scores.collect(), fault }
}
