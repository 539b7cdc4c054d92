//! Each kernel's time, by the adapter's own timestamps.

use std::rc::Rc;

use rollick_core::message::Failure;
use rollick_core::{Error, Experiment};
use web_time::Instant;

use crate::batch::Batch;
use crate::gpu::{Buffer, Gpu, MAX_DISPATCHES};
use crate::kernel::Kernel;
use crate::pump::{Encoding, run_now};
use crate::records::Args;
use crate::session::Refusal;
use crate::task::{self, Pass, Task};
use crate::train::{flops, learner};

const SECONDS: f64 = 3.0;
/// In floating-point operations: what one submission may cost.
const BUDGET: f64 = 4e9;
/// As in `peak.wgsl`.
const FLOPS_IN_A_TURN: f64 = 2.0 * 192.0;
const PEAK_TURNS: u32 = 1024;
/// Long enough that launching the kernel counts for nothing.
const PEAK_SECONDS: f64 = 0.03;

/// Where an update's time goes.
#[derive(Clone, Debug)]
pub struct Profile {
    /// In the order of their first dispatch.
    pub kernels: Vec<KernelTime>,
    /// Of a kernel that does nothing but multiply and add.
    pub peak_gflops: f64,
}

/// For one update.
#[derive(Clone, Debug)]
pub struct KernelTime {
    /// As in `Kernel`.
    pub name: String,
    /// Before any is cut.
    pub dispatches: usize,
    /// Of them all.
    pub seconds: f64,
    /// Of the networks' matrix products, without padding.
    pub flops: f64,
}

pub(crate) async fn profile(gpu: &Gpu, experiment: Experiment) -> Result<Profile, Refusal> {
    if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        return Err(Error::new("this adapter has no timestamps, so it cannot be profiled").into());
    }
    let (batch, trainer) = super::prepare(gpu, experiment).await?;
    let update = |number| {
        let mut pass = trainer.pass(&batch, number);
        learner::update(&mut pass);
        pass
    };
    let planned: Vec<_> = update(0).dispatches.iter().map(|dispatch| dispatch.kernel).collect();
    // The first update also pays for the buffers' first use.
    run_now(gpu, update(0).into()).await?;

    let (stopwatch, began) = (Stopwatch::new(gpu), Instant::now());
    let (mut times, mut updates) = (Vec::new(), 0);
    while began.elapsed().as_secs_f64() < SECONDS {
        updates += 1;
        times.extend(stopwatch.time(update(updates), BUDGET).await?);
    }

    let steps = f64::from(batch.shape.samples()) * f64::from(batch.shape.runs());
    let of = |kernel| KernelTime {
        name: format!("{kernel:?}"),
        dispatches: planned.iter().filter(|other| **other == kernel).count(),
        seconds: times.iter().filter(|time| time.0 == kernel).map(|time| time.1).sum::<f64>()
            / f64::from(updates),
        flops: steps * flops::of_kernel(&batch.shape, kernel),
    };
    let used = learner::kernels(&batch.shape).into_iter().filter(|kernel| planned.contains(kernel));
    Ok(Profile {
        kernels: used.map(of).collect(),
        peak_gflops: peak(&stopwatch, &batch).await? / 1e9,
    })
}

/// In floating-point operations a second: the best of several tries.
async fn peak(stopwatch: &Stopwatch<'_>, batch: &Batch) -> Result<f64, Failure> {
    let (gpu, kernel) = (stopwatch.gpu, Kernel::Peak);
    let pipelines = Rc::new(task::compile(gpu, &batch.shape, &[kernel]).await?);
    let (mut invocations, mut best) = (1024, 0.0_f64);
    for _ in 0..24 {
        let mut pass = Pass::new(batch, pipelines.clone(), batch.bind(gpu, &batch.state.lanes), 0);
        pass.runs = 0..1;
        pass.dispatch(
            kernel,
            invocations,
            Args { count: PEAK_TURNS, numbers: [0.5, 1.0], ..Args::default() },
        );
        let seconds: f64 = stopwatch.time(pass, f64::MAX).await?.iter().map(|time| time.1).sum();
        best = best.max(f64::from(invocations) * f64::from(PEAK_TURNS) * FLOPS_IN_A_TURN / seconds);
        if seconds < PEAK_SECONDS {
            invocations *= 2;
        }
    }
    Ok(best)
}

struct Stopwatch<'a> {
    gpu: &'a Gpu,
    queries: wgpu::QuerySet,
    stamps: Rc<Buffer>,
}

impl<'a> Stopwatch<'a> {
    fn new(gpu: &'a Gpu) -> Self {
        let count = 2 * MAX_DISPATCHES as u32;
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count };
        Self {
            gpu,
            queries: gpu.device.create_query_set(&descriptor),
            stamps: gpu.query_buffer(count),
        }
    }

    /// Runs `pass`, and gives the seconds of each dispatch.
    async fn time(&self, mut pass: Pass, budget: f64) -> Result<Vec<(Kernel, f64)>, Failure> {
        let (gpu, mut times) = (self.gpu, Vec::new());
        let tick = f64::from(gpu.queue.get_timestamp_period()) * 1e-9;
        while !pass.dispatches.is_empty() {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let (mut encoding, mut kernels) = (Encoding::new(budget), Vec::new());
            while let Some(dispatch) = encoding.take(&mut pass) {
                let first = 2 * kernels.len() as u32;
                let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                    query_set: &self.queries,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                });
                let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
                encoding.add(&mut encoder.begin_compute_pass(&descriptor), &pass, dispatch);
                kernels.push(dispatch.kernel);
            }
            encoding.finish(gpu);
            let count = 2 * kernels.len() as u32;
            encoder.resolve_query_set(&self.queries, 0..count, &self.stamps.0, 0);
            gpu.queue.submit([encoder.finish()]);

            let reads =
                run_now(gpu, Task::default().reading(&self.stamps, 8 * u64::from(count))).await?;
            let stamps: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&reads[0]);
            let seconds =
                stamps.iter().map(|[start, end]| end.saturating_sub(*start) as f64 * tick);
            times.extend(kernels.into_iter().zip(seconds));
        }
        Ok(times)
    }
}
