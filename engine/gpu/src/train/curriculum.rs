//! Moves each run on from its stage once it scores well enough there. The test is part of an update, so
//! pauses and resumes never repeat it.

use rollick_core::metrics::{DIFFICULTY, Measures};

use super::evaluation;
use crate::records::Run;
use crate::shape::Shape;
use crate::task::Pass;

pub(crate) fn test(pass: &mut Pass) {
    let curriculum = &pass.shape.plan.experiment.curriculum;
    if !curriculum.is_empty() && (pass.update + 1).is_multiple_of(curriculum.every) {
        evaluation::test_stage(pass);
    }
}

pub(crate) fn measures(shape: &Shape, run: &Run) -> Measures {
    let curriculum = &shape.plan.experiment.curriculum;
    let difficulty = (DIFFICULTY.into(), run.stage as f32 / curriculum.stages as f32);
    (!curriculum.is_empty()).then_some(difficulty).into_iter().collect()
}
