//! An episode in which a planner seeks the reward. Its kernels are in `view/preview/`.

use std::rc::Rc;

use rollick_core::message::Planner;
use rollick_core::metrics::EpisodeId;
use rollick_core::{Result, limits};

use super::reel::{Genre, Reel};
use super::{MAX_FRAMES, within};
use crate::batch::Batch;
use crate::gpu::{Buffer, Gpu};
use crate::kernel::Kernel;
use crate::records::Args;
use crate::task::{Pass, Pipelines, Task};

/// As in `act.wgsl`.
const BEGIN: u32 = 1;

/// What carries on from one view of it to the next.
pub(super) struct Preview {
    pub(super) planner: Planner,
    /// Until it has begun.
    start: Option<EpisodeId>,
    lanes: Rc<Buffer>,
    plan: Rc<Buffer>,
}

impl Preview {
    pub(super) fn new(
        gpu: &Gpu,
        batch: &Batch,
        planner: Planner,
        start: EpisodeId,
    ) -> Result<Self> {
        let horizon = within("a horizon", planner.horizon, limits::PREVIEW_HORIZON)?;
        let samples = within("samples", planner.samples, limits::PREVIEW_SAMPLES)?;
        let lanes = gpu.buffer(u64::from(1 + samples) * 4 * batch.shape.lane_words() as u64);
        let plan = gpu.buffer(u64::from(16 * horizon * batch.shape.network.head().outputs));
        Ok(Self { planner, start: Some(start), lanes, plan })
    }

    pub(super) fn play(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        pipelines: Rc<Pipelines>,
        run: u32,
        frames: u32,
    ) -> Result<(Task, Reel)> {
        let steps = within("frames", frames, MAX_FRAMES)?;
        let reel = Reel { shape: batch.shape.clone(), genre: Genre::Preview, lanes: 1, steps };
        let stand_in = Batch {
            rollout: gpu.buffer(reel.film_bytes()),
            activations: gpu.buffer(reel.shape_bytes()),
            scratch: self.plan.clone(),
            ..batch.clone()
        };
        let mut pass = Pass::new(batch, pipelines, stand_in.bind(gpu, &self.lanes), 0);
        pass.runs = run..run + 1;
        if let Some(EpisodeId { updates, index }) = self.start.take() {
            pass.update = updates;
            pass.dispatch(Kernel::Act, 1, Args { flags: BEGIN, first: index, ..Args::default() });
        }
        let Planner { horizon, samples } = self.planner;
        let args = Args { index: horizon, total: samples, ..Args::default() };
        for frame in 0..steps {
            pass.dispatch_steps(Kernel::Imagine, samples, horizon, args);
            pass.dispatch(Kernel::Revise, horizon, args);
            pass.dispatch(Kernel::Act, 1, Args { first: frame, ..args });
        }
        pass.dispatch(
            Kernel::DrawAgents,
            steps,
            Args { count: steps, index: 1, total: 1, ..Args::default() },
        );
        let task = Task::from(pass).reading(&stand_in.rollout, reel.film_bytes());
        Ok((task.reading(&stand_in.activations, reel.shape_bytes()), reel))
    }
}
