//! Reads what `audit.wgsl` recorded.

use rollick_core::Environment;
use rollick_core::audit::{Trial, findings};
use rollick_core::environment::Shapes;
use rollick_core::limits::WORLD_SHAPES;
use rollick_core::message::{Step, Viewed};
use rollick_core::scene::Shape;

use super::drawing;
use crate::records::DrawnShape;

/// Each lane gives its frames, with their steps' numbers in their episodes.
pub(super) fn review(
    environment: &Environment,
    lanes: impl Iterator<Item = impl Iterator<Item = (u32, Step)>>,
    agents: &[DrawnShape],
    world: &[DrawnShape],
) -> Viewed {
    let mut trials = Vec::new();
    for (mut number, frames) in (0..).zip(lanes) {
        for (t, step) in frames {
            match trials.last_mut().filter(|_| t > 0) {
                Some(Trial { steps, .. }) => steps.push(step),
                None => {
                    trials.push(Trial { number, reset: step, steps: Vec::new() });
                    number += 1;
                }
            }
        }
    }
    let (Shapes { crowd, focus }, is_cut) =
        (environment.shapes, |slot: &DrawnShape| slot.is_cut != 0);
    let of_drawings = [
        (
            agents.iter().any(is_cut),
            format!(
                "`draw_agent` draws more than `shapes` allows: {crowd} in a crowd, and {focus} in focus"
            ),
        ),
        (world.iter().any(is_cut), format!("`draw_world` draws more than {WORLD_SHAPES} shapes")),
        (
            !drawing(world).iter().all(Shape::is_finite),
            "a shape of `draw_world` is not finite".into(),
        ),
    ];
    let mut findings = findings(environment, &trials);
    findings
        .extend(of_drawings.into_iter().filter_map(|(holds, finding)| holds.then_some(finding)));
    Viewed::Audit { steps: trials.iter().map(|trial| trial.steps.len() as u32).sum(), findings }
}
