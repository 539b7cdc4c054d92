//! Two clips for a person to compare: of some candidates, those that the reward networks disagree about most.

use std::rc::Rc;

use rollick_core::message::{Clip, Viewed};

use super::reel::{Genre, Reel};
use crate::batch::Batch;
use crate::gpu::Gpu;
use crate::kernel::Kernel;
use crate::records::Args;
use crate::task::{Pass, Pipelines, Task};

/// Each is drawn in full, so they are fewer than a scripted teacher's.
const CANDIDATES: u32 = 12;
/// No update has the clips of this one.
const UPDATE: u32 = u32::MAX;

pub(super) fn task(
    gpu: &Gpu,
    batch: &Batch,
    pipelines: Rc<Pipelines>,
    run: u32,
    number: u32,
) -> (Task, Reel) {
    let (shape, clips) = (&batch.shape, 2 * CANDIDATES);
    let steps = shape.plan.experiment.preferences.clip_steps;
    let reel = Reel { shape: shape.clone(), genre: Genre::Pair, lanes: clips, steps };
    let clip_bytes = u64::from(16 * clips * shape.clip_blocks());
    let stand_in = Batch {
        rollout: gpu.buffer(reel.film_bytes()),
        activations: gpu.buffer(reel.shape_bytes()),
        scratch: gpu.buffer(clip_bytes),
        ..batch.clone()
    };
    let lanes = gpu.buffer(u64::from(clips) * 4 * shape.lane_words() as u64);
    let mut pass = Pass::new(batch, pipelines, stand_in.bind(gpu, &lanes), UPDATE);
    pass.runs = run..run + 1;
    let args = Args { total: clips, index: number, ..Args::default() };
    pass.dispatch_steps(Kernel::FilmClips, clips, shape.lead_in() + steps, args);
    pass.dispatch(
        Kernel::DrawAgents,
        clips * steps,
        Args { count: clips * steps, index: clips, ..args },
    );
    let task = Task::from(pass).reading(&stand_in.scratch, clip_bytes);
    (task.reading(&stand_in.activations, reel.shape_bytes()), reel)
}

/// `reads` are the clips, as in `clip.wgsl`, and the shapes.
pub(super) fn choose(reel: &Reel, reads: &[Vec<u32>]) -> Viewed {
    let (shape, numbers) = (&reel.shape, bytemuck::cast_slice::<_, f32>(&reads[0]));
    let clips: Vec<_> = numbers.chunks(4 * shape.clip_blocks() as usize).collect();
    // As `ask.wgsl` has it.
    let disagreement = |first: &usize| {
        let [a, b, c] = [0, 1, 2]
            .map(|member| 1.0 / (1.0 + (clips[first + 1][member] - clips[*first][member]).exp()));
        (a - b).powi(2) + (b - c).powi(2) + (c - a).powi(2)
    };
    let first =
        (0..clips.len()).step_by(2).max_by(|a, b| disagreement(a).total_cmp(&disagreement(b)));
    Viewed::Pair([0, 1].map(|side| {
        let lane = first.unwrap_or(0) + side;
        let (steps, padded) = (
            clips[lane][4] as u32,
            clips[lane][8..].chunks(4 * shape.network.first().inputs as usize),
        );
        Clip {
            drawings: (0..steps)
                .map(|step| reel.drawing_of(&reads[1], step, lane as u32))
                .collect(),
            inputs: padded
                .take(steps as usize)
                .flat_map(|step| &step[..shape.plan.reward_inputs()])
                .copied()
                .collect(),
        }
    }))
}
