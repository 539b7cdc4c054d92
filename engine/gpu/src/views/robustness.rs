//! Evaluates one policy at every point of a grid of conditions. Each point stands in for a run, and all
//! play the same episodes, so that they differ by their conditions alone.

use std::rc::Rc;

use rollick_core::experiment::Param;
use rollick_core::message::Viewed;
use rollick_core::order::Order;
use rollick_core::robustness::{self, Axis, Condition, Robustness};
use rollick_core::{Error, Experiment, Plan, Result};

use super::{Contents, Job};
use crate::environment::describe_fault;
use crate::experience::evaluation::{self, Purpose};
use crate::experience::{Pass, Run, settings};

/// No evaluation of training has the episodes of this update.
const UPDATE: u32 = u32::MAX;

pub(super) fn job(mut pass: Pass, axes: Vec<Axis>, limit: u64) -> Result<Job> {
    let (trained, run, points) = (&pass.shape.plan, pass.runs.start, robustness::points(&axes)?);
    let named = |axis: &Axis| Condition::named(&trained.experiment, &axis.param);
    let conditions = axes.iter().map(named).collect::<Result<Vec<_>>>()?;
    let (mut plan, mut words) = (trained.clone(), Vec::new());
    for values in &points {
        set(&mut plan, &conditions, values.iter().copied());
        words.extend(settings::of(pass.shape.learner, &plan, plan.experiment.seed + run).words);
    }
    if conditions.iter().any(|condition| !matches!(condition, Condition::Param(_))) {
        pass.shape = Rc::new(pass.shape.of(&widest(plan, &conditions, &axes)?));
    }
    let shape = pass.shape.clone();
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

fn set(plan: &mut Plan, conditions: &[Condition], values: impl Iterator<Item = f64>) {
    let mut changes = Vec::from_iter(conditions.iter().zip(values));
    changes.order_by_key(|(condition, _)| *condition);
    for (condition, value) in changes {
        condition.set(&mut plan.experiment.env, &plan.environment, value);
    }
}

/// Training's kernels may have no noise, or too short a queue of actions. This plan's serve every point.
fn widest(mut plan: Plan, conditions: &[Condition], axes: &[Axis]) -> Result<Plan> {
    let greatest = |axis: &Axis| axis.values.iter().copied().fold(f64::MIN, f64::max);
    set(&mut plan, conditions, axes.iter().map(greatest));
    let delay = &mut plan.experiment.env.action_delay;
    if conditions.contains(&Condition::Delay) {
        *delay = Param::Range([0, delay.bounds()[1]]);
    }
    Plan::with_environment(Experiment { edit: Vec::new(), ..plan.experiment }, plan.environment)
}

fn results(plan: &Plan, axes: Vec<Axis>, points: &[Run]) -> Robustness {
    let fault = points.iter().find(|point| point.fault != 0).map(|point| {
        let (culprit, cause) = describe_fault(plan, point.fault, &[]);
        format!("{culprit} {cause}")
    });
    let scores = points.iter().map(|point| (point.evaluated != 0).then_some(point.score));
    Robustness { axes, scores: scores.collect(), fault }
}
