//! Behaviour cloning, which gives any learner's actor the actions of some demonstrations.

use std::rc::Rc;

use rollick_core::experiment::Learner;
use rollick_core::experiment::teaching::Demonstrations;

use crate::environment::action_blocks;
use crate::experience::{Pass, Shape};
use crate::nn::{Minibatch, optimiser};
use crate::runtime::{Kernel, Layout, Type};

/// This is a share of an observation's declared range. One that never varied in the demonstrations would
/// otherwise be blown up as soon as it does.
const LEAST_DEVIATION: f32 = 0.02;
/// A squashed policy never reaches a control's bound, so it aims just inside.
const SQUASHED_BOUND: f32 = 0.99;

/// The observation is normalised, and the action is what the head should give.
fn demonstration(shape: &Shape) -> Layout {
    Layout::new("Demonstration")
        .field("observation", Type::blocks(shape.networks.input_blocks()))
        .field("action", Type::blocks(action_blocks(&shape.plan)))
        .field("allowed", Type::U32)
}

pub(crate) fn generated(shape: &Shape, name: &str) -> Option<String> {
    if name == "demonstration" { Some(demonstration(shape).wgsl()) } else { shape.generated(name) }
}

/// Learns from the `count` records of the buffer `shown`. Each step of the optimiser is an update of its own.
pub(crate) fn pass(shape: &Rc<Shape>, count: u32) -> Pass {
    let (mut pass, start) = (shape.pass(0), &shape.plan.experiment.start);
    let loss = Kernel::new("learners/cloning").arg("demonstrations", count);
    for step in 0..start.cloning_steps {
        let rate = start.cloning_rate * (1.0 - f64::from(step) / f64::from(start.cloning_steps));
        let minibatch = Minibatch { rate, ..Minibatch::new(0..1, Shape::CLONING_SAMPLES, 0, 1) };
        pass.update = step;
        optimiser::descend(&mut pass, loss.clone(), &minibatch);
    }
    pass
}

/// The means and the variances of the demonstrations' observations.
pub(crate) fn normaliser(shape: &Shape, shown: &Demonstrations) -> [Vec<f32>; 2] {
    let count = shown.steps().count() as f64;
    let mean_of = |of: &dyn Fn(&[f32]) -> f32| {
        (shown.steps().map(|(seen, _)| f64::from(of(seen))).sum::<f64>() / count) as f32
    };
    let means: Vec<_> =
        (0..shape.plan.observations()).map(|at| mean_of(&|seen| seen[at])).collect();
    let variance = |(at, mean): (usize, &f32)| {
        let range = shape.plan.observation_range(at).map_or(1.0, |[low, high]| high - low);
        mean_of(&|seen| (seen[at] - mean).powi(2)).max((LEAST_DEVIATION * range).powi(2))
    };
    let variances = means.iter().enumerate().map(variance).collect();
    [means, variances]
}

/// The words of the buffer `shown`.
pub(crate) fn records(
    shape: &Shape,
    shown: &Demonstrations,
    [means, variances]: &[Vec<f32>; 2],
) -> Vec<u32> {
    let (learner, environment) = (&shape.plan.experiment.learner, &shape.plan.environment);
    let clip = learner.observation_clip as f32;
    let normalised = |(at, raw): (usize, &f32)| match learner.normalize_observations {
        true => ((raw - means[at]) / (variances[at] + Learner::OBSERVATION_EPSILON).sqrt())
            .clamp(-clip, clip),
        false => *raw,
    };
    let wanted = |(at, action): (usize, &f32)| {
        let Some((_, control)) = environment.controls.get_index(at) else { return *action };
        let [low, high] = control.range;
        let unit = ((2.0 * action - low - high) / (high - low)).clamp(-1.0, 1.0);
        if learner.kind.spec().policy.is_squashed { (SQUASHED_BOUND * unit).atanh() } else { unit }
    };
    let layout = demonstration(shape);
    let mut words = vec![0; shown.steps().count() * layout.words()];
    let steps = shown.steps().zip(shown.allowed());
    for (record, ((observation, action), allowed)) in words.chunks_mut(layout.words()).zip(steps) {
        layout.put(record, "allowed", &[allowed.0]);
        let seen = Vec::from_iter(observation.iter().enumerate().map(normalised));
        layout.put(record, "observation", &seen);
        layout.put(record, "action", &Vec::from_iter(action.iter().enumerate().map(wanted)));
    }
    words
}
