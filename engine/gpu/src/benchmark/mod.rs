//! Times training on buffers of its own, so a loaded experiment is left as it is.

pub(crate) mod profile;

use rollick_core::message::{Failure, Timing};
use rollick_core::{Experiment, Plan};
use web_time::Instant;

use crate::environment::admit;
use crate::experience::{Batch, update};
use crate::learners;
use crate::runtime::{Gpu, Refusal, Submissions, Task};
use crate::session::Trainer;
use crate::views::take_up_log;

/// Timing ends with the first update that ends after this long.
const SECONDS: f64 = 5.0;

async fn prepare(gpu: &Gpu, experiment: Experiment) -> Result<(Batch, Trainer), Refusal> {
    let mut shape = learners::shape_of([Plan::new(experiment)?], gpu.tuning);
    shape.plan.environment.check_needs_no_host()?;
    admit(gpu, &shape.plan.environment).await?;
    shape.check_fits(gpu.buffer_limit)?;
    if shape.log.is_some() {
        shape = take_up_log(gpu, &shape, &shape.plan).await?;
    }
    let batch = Batch::new(gpu, shape.into());
    let trainer = Trainer::new(gpu, &batch, 0, &mut drop).await?;
    Ok((batch, trainer))
}

/// Counts rollouts, learning and the metrics' readback, as training does.
pub(crate) async fn time(gpu: &Gpu, experiment: Experiment) -> Result<Timing, Refusal> {
    let began = Instant::now();
    let (batch, mut trainer) = prepare(gpu, experiment).await?;
    let compile_seconds = began.elapsed().as_secs_f64();

    let began = Instant::now();
    let updates = train_for_a_while(gpu, &batch, &mut trainer).await?;
    let steps =
        f64::from(updates) * f64::from(batch.shape.samples()) * f64::from(batch.shape.runs());
    let steps_per_second = steps / began.elapsed().as_secs_f64();
    gpu.last_interruption.set(Instant::now());
    let gflops = update::flops_per_step(&batch.shape) * steps_per_second / 1e9;
    Ok(Timing { steps_per_second, compile_seconds, gflops })
}

/// Returns how many updates it made.
async fn train_for_a_while(
    gpu: &Gpu,
    batch: &Batch,
    trainer: &mut Trainer,
) -> Result<u32, Failure> {
    let (began, mut submissions, mut updates) = (Instant::now(), Submissions::new(), 0);
    while began.elapsed().as_secs_f64() < SECONDS {
        let task =
            trainer.task(gpu, batch, update::pass(&batch.shape, updates, 0, updates > 0)).await?;
        let mut task = Task { sure_share: 1.0, ..task };
        loop {
            while !submissions.has_room() {
                submissions.wait(gpu).await?;
            }
            if submissions.submit(gpu, &mut task, |_| ()) {
                break;
            }
        }
        updates += 1;
    }
    while submissions.tags().next().is_some() {
        submissions.wait(gpu).await?;
    }
    Ok(updates)
}
