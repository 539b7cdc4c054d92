//! Training's tasks: an update, and an evaluation.

mod advantages;
mod curriculum;
mod es;
pub(crate) mod evaluation;
mod exploration;
pub(crate) mod flops;
mod grpo;
pub(crate) mod learner;
mod optimiser;
mod ppo;
mod pqn;
pub(crate) mod preferences;
mod reference;
pub(crate) mod rollout;
mod sac;
pub(crate) mod start;

use std::rc::Rc;

use futures::TryStreamExt;
use rollick_core::message::Failure;
use web_time::Instant;

use crate::batch::Batch;
use crate::gpu::{Bindings, Gpu};
use crate::kernel::Kernel;
use crate::pump::Pump;
use crate::records::{Args, Run};
use crate::shape::Role;
use crate::task::{self, Pass, Pipelines, Task};

/// The compiled kernels of a batch, bound to its buffers.
pub(crate) struct Trainer {
    pipelines: Rc<Pipelines>,
    training: Bindings,
    aside: Bindings,
}

impl Trainer {
    /// `progress` is told how many kernels are ready, of how many.
    pub(crate) async fn new(
        gpu: &Gpu,
        batch: &Batch,
        mut progress: impl FnMut(u32, u32),
    ) -> Result<Self, Failure> {
        let kernels = learner::kernels(&batch.shape);
        let total = kernels.len() as u32;
        let (mut pipelines, mut warming, mut done) = (Pipelines::new(), Pump::new(), 0);
        progress(done, total);
        let mut compiling = task::compile_each(gpu, &batch.shape, &kernels);
        while done < total {
            let before = done;
            match compiling.try_next().await? {
                Some((kernel, pipeline)) => {
                    let mut task = warm_up(gpu, batch, kernel, pipeline.clone());
                    while !warming.submit(gpu, &mut task, |is_last| is_last) {}
                    pipelines.insert(kernel, pipeline);
                }
                None => done += u32::from(warming.land(gpu).await?.tag),
            }
            while let Some(landing) = warming.try_land(gpu) {
                done += u32::from(landing?.tag);
            }
            if done > before {
                progress(done, total);
            }
        }
        gpu.last_interruption.set(Instant::now());
        Ok(Self {
            pipelines: Rc::new(pipelines),
            training: batch.bind(gpu, &batch.state.lanes),
            aside: batch.bind_aside(gpu),
        })
    }

    pub(crate) fn pass(&self, batch: &Batch, update: u32) -> Pass {
        let pass = Pass::new(batch, self.pipelines.clone(), self.training.clone(), update);
        Pass { aside: Some(self.aside.clone()), ..pass }
    }

    /// Reads the runs' records.
    pub(crate) fn update(&self, batch: &Batch, update: u32, answered_at: u32) -> Task {
        let mut pass = Pass { answered_at, ..self.pass(batch, update) };
        preferences::learn(&mut pass);
        learner::update(&mut pass);
        curriculum::test(&mut pass);
        Task::from(pass).reading(&batch.state.runs, batch.shape.bytes(Role::Runs))
    }

    /// Reads the runs' records, and each episode's results.
    pub(crate) fn evaluate(
        &self,
        batch: &Batch,
        updates: u32,
        verdict: evaluation::Verdict,
    ) -> Task {
        let mut pass = self.pass(batch, updates);
        evaluation::play(&mut pass, verdict);
        (Task::from(pass))
            .reading(&batch.state.runs, batch.shape.bytes(Role::Runs))
            .reading(&batch.scratch, evaluation::result_bytes(&batch.shape))
    }
}

/// Some drivers compile a kernel only when it first runs. This runs it on a stand-in for a frozen
/// run, so that the wait is reported as compiling and not as training.
fn warm_up(gpu: &Gpu, batch: &Batch, kernel: Kernel, pipeline: wgpu::ComputePipeline) -> Task {
    let pipelines = Pipelines::from([(kernel, pipeline)]);
    let mut frozen = batch.clone();
    frozen.state.runs = gpu.buffer(size_of::<Run>() as u64);
    gpu.write(&frozen.state.runs, &[Run { status: Run::REACHED, ..Run::default() }]);
    let mut pass =
        Pass::new(batch, Rc::new(pipelines), frozen.bind(gpu, &batch.evaluation_lanes), 0);
    pass.runs = 0..1;
    pass.dispatch_groups(kernel, [1, 1], Args { networks: [0, 1], ..Args::default() });
    pass.into()
}
