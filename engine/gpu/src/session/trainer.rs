//! Makes tasks of a batch's updates and evaluations.

use rollick_core::message::{Event, Failure};

use super::Emit;
use crate::experience::evaluation::{self, Purpose};
use crate::experience::{Batch, Pass, Run, update};
use crate::runtime::{Gpu, Pipelines, Task};

/// It lasts as long as the expressions do. A kernel that only some updates have is compiled when one is due.
pub(crate) struct Trainer(Pipelines);

impl Trainer {
    /// Compiles the kernels of this update and of an evaluation, and tells the host how far that has come.
    pub(crate) async fn new(
        gpu: &Gpu,
        batch: &Batch,
        update: u32,
        emit: Emit<'_>,
    ) -> Result<Self, Failure> {
        let progress = |done, total| emit(Event::Compiling { done, total });
        let mut pass = update::pass(&batch.shape, update, 0, false);
        evaluation::play(&mut pass, Purpose::Pause);
        let frozen = gpu.buffer_of(&[Run { status: Run::REACHED, ..Run::default() }]);
        let buffers = batch.buffers.with([("runs", frozen)]);
        let generate = |name: &str| batch.shape.generated(name);
        Ok(Self(Pipelines::warmed_up(gpu, pass, &buffers, &generate, progress).await?))
    }

    /// The task reads the runs' records.
    pub(crate) async fn task(
        &mut self,
        gpu: &Gpu,
        batch: &Batch,
        pass: Pass,
    ) -> Result<Task, Failure> {
        let task =
            self.0.task(gpu, pass, &batch.buffers, &|name| batch.shape.generated(name)).await?;
        Ok(task.reading(&batch.state["runs"]))
    }
}
