//! Plays random actions, to find what is wrong with an environment.

use rollick_core::audit::{Trial, findings};
use rollick_core::environment::Shapes;
use rollick_core::limits::WORLD_SHAPES;
use rollick_core::message::Viewed;
use rollick_core::scene::Shape;

use super::recording::{Recording, draw_world, drawing, lane_bytes};
use super::{Contents, Job};
use crate::environment::DrawnShape;
use crate::experience::Pass;
use crate::runtime::Kernel;

const LANES: u32 = 30;
const MAX_STEPS: u32 = 500;

pub(super) fn job(mut pass: Pass) -> Job {
    let max_steps = pass.shape.plan.experiment.env.max_steps.min(MAX_STEPS);
    let mut recording = Recording::new(&pass, LANES, 2 * (max_steps + 1).max(100), Some(1));
    // A frame's value names its first signal that is not finite.
    recording.has_values = true;
    let kernel = Kernel::new("views/audit").arg("lanes", LANES).arg("max_steps", max_steps);
    pass.dispatch_steps(kernel.cost(4.0 * pass.shape.step_cost()), LANES, recording.steps);
    let shapes = draw_world(&mut pass, recording.slots());
    let lanes = vec![("lanes", Contents::Zeros(lane_bytes(&pass, LANES)))];
    let mut job = recording.job(pass, lanes, review);
    job.buffers.push(("shapes", Contents::Zeros(shapes)));
    job
}

fn review(recording: &Recording, reads: &[Vec<u32>]) -> Viewed {
    let (environment, mut trials) = (&recording.shape.plan.environment, Vec::new());
    for lane in 0..LANES {
        let mut number = lane;
        for at in 0..recording.steps {
            let step = recording.step(reads, at, lane);
            match trials.last_mut().filter(|_| recording.t(reads, at, lane) > 0) {
                Some(Trial { steps, .. }) => steps.push(step),
                None => {
                    trials.push(Trial { number, reset: step, steps: Vec::new() });
                    number += 1;
                }
            }
        }
    }
    let (agents, world) = bytemuck::cast_slice(&reads[1]).split_at(recording.slots() as usize);
    let Shapes { crowd, focus } = environment.shapes;
    let is_cut = |slots: &[DrawnShape]| slots.iter().any(|slot| slot.is_cut != 0);
    let mut findings = findings(&recording.shape.plan, &trials);
    if is_cut(agents) {
        let allowed = format!("{crowd} in a crowd, and {focus} in focus");
        findings.push(format!("`draw_agent` draws more than `shapes` allows: {allowed}"));
    }
    if is_cut(world) {
        findings.push(format!("`draw_world` draws more than {WORLD_SHAPES} shapes"));
    }
    if !drawing(world).iter().all(Shape::is_finite) {
        findings.push("a shape of `draw_world` is not finite".into());
    }
    Viewed::Audit { steps: trials.iter().map(|trial| trial.steps.len() as u32).sum(), findings }
}
