//! An episode in which a planner seeks the reward. `views/preview/plan.wgsl` says how.

use rollick_core::message::{Planner, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_core::{Result, limits};

use super::recording::{Recording, lane_bytes};
use super::{Contents, Job, MAX_FRAMES, Viewer, within};
use crate::experience::Pass;
use crate::runtime::{Kernel, LOAD};

impl Viewer {
    pub(super) fn preview(
        &mut self,
        mut pass: Pass,
        planner: Planner,
        restart: Option<EpisodeId>,
        frames: u32,
    ) -> Result<Job> {
        let horizon = within("a horizon", planner.horizon, limits::PREVIEW_HORIZON)?;
        let variations = within("samples", planner.samples, limits::PREVIEW_SAMPLES)?;
        let (shape, steps) = (pass.shape.clone(), within("frames", frames, MAX_FRAMES)?);
        let kernel = |file, cost| {
            Kernel::new(file).arg("horizon", horizon).arg("variations", variations).cost(cost)
        };
        let act = |frame: u32, start: Option<EpisodeId>| {
            (kernel("views/preview/act", 2.0 * shape.step_cost()).group(1).arg("frame", frame))
                .arg("begins", start.is_some())
                .arg("episode", start.unwrap_or_default().index)
        };
        if self.planner.replace(planner) != Some(planner) || restart.is_some() {
            self.kept.retain(|key, _| !["imagined", "plan"].contains(key));
            pass.update = restart.unwrap_or_default().updates;
            pass.dispatch(act(0, Some(restart.unwrap_or_default())), 1);
        }
        let comparisons = variations * (1 + 2 * shape.plan.experiment.constraint.len() as u32);
        let imagine = kernel("views/preview/imagine", 2.0 * shape.transition_cost());
        let revise = kernel("views/preview/revise", 4.0 * LOAD * f64::from(comparisons));
        for frame in 0..steps {
            pass.dispatch_steps(imagine.clone(), variations, horizon);
            pass.dispatch(revise.clone(), horizon);
            pass.dispatch(act(frame, None), 1);
        }
        let lanes = Contents::Kept("imagined", lane_bytes(&pass, 1 + variations));
        let plan = Contents::Kept("plan", u64::from(16 * horizon * shape.networks.head_blocks()));
        let buffers = vec![("lanes", lanes), ("plan", plan)];
        let mut recording = Recording::new(&pass, 1, steps, Some(1));
        recording.has_values = false;
        recording.plot = self.plot("imagined");
        Ok(recording
            .job(pass, buffers, |recording, reads| Viewed::Preview(recording.played(reads, 0))))
    }
}
