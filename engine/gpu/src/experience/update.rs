//! One update of a batch, whatever its learner, and what it reports.

use std::rc::Rc;

use rollick_core::metrics::{DIFFICULTY, Metrics};

use super::evaluation::{self, Purpose};
use super::{Pass, Run, Shape, games, log, play, preferences};

/// `answered_at` is the update at which a person's answers last changed. `is_labelled` says that an earlier update
/// has worked out the log's terms under these same settings.
pub(crate) fn pass(shape: &Rc<Shape>, update: u32, answered_at: u32, is_labelled: bool) -> Pass {
    let mut pass = Pass { rescheduled_at: answered_at, ..shape.pass(update) };
    if !is_labelled {
        log::prepare(&mut pass);
    }
    preferences::learn(&mut pass);
    games::prepare(&mut pass);
    shape.learner.update(&mut pass);
    games::measure(&mut pass);
    // A curriculum's test is part of an update, so that pauses and resumes never repeat it.
    let curriculum = &shape.plan.experiment.curriculum;
    if !curriculum.is_empty() && (update + 1).is_multiple_of(curriculum.every) {
        evaluation::play(&mut pass, Purpose::StageTest);
    }
    pass
}

/// The learner's own part of an update.
pub(crate) fn learning(shape: &Rc<Shape>, update: u32) -> Pass {
    let mut pass = shape.pass(update);
    shape.learner.update(&mut pass);
    pass
}

/// The floating-point operations of the learner's matrix products, for one step of experience.
pub(crate) fn flops_per_step(shape: &Rc<Shape>) -> f64 {
    let flops: f64 = learning(shape, 0).dispatches.iter().map(|dispatch| dispatch.flops).sum();
    flops / f64::from(shape.samples())
}

pub(crate) fn metrics(shape: &Shape, run: &Run) -> Metrics {
    let (mut metrics, curriculum) = (play::metrics(shape, run), &shape.plan.experiment.curriculum);
    if !curriculum.is_empty() {
        metrics.measures.insert(DIFFICULTY.into(), run.stage as f32 / curriculum.stages as f32);
    }
    games::report(shape, run, &mut metrics);
    preferences::report(shape, run, &mut metrics);
    shape.learner.report(shape, run, &mut metrics);
    metrics
}
