//! Each kernel's time, by the adapter's own timestamps.

use std::rc::Rc;

use indexmap::IndexMap;
use rollick_core::message::Failure;
use rollick_core::{Error, Experiment};
use web_time::Instant;

use crate::experience::update;
use crate::runtime::wgsl::constants;
use crate::runtime::{
    Buffer, Buffers, Dispatch, Encoding, Gpu, Kernel, MAX_DISPATCHES, MAX_GROUP, Pass, Pipelines,
    Refusal, Task, Tuning, run_now,
};

const SECONDS: f64 = 3.0;
/// One submission may cost this many floating-point operations.
const BUDGET: f64 = 4e9;
/// A turn of the peak's kernel has this many multiply-adds for each of its twelve sums.
const UNROLLED: u32 = 16;
const PEAK_TURNS: u32 = 1024;
/// Long enough that launching the kernel counts for nothing.
const PEAK_SECONDS: f64 = 0.03;

/// Where an update's time goes.
#[derive(Clone, Debug)]
pub struct Profile {
    /// They are in the order of their first dispatch.
    pub kernels: Vec<KernelTime>,
    /// It is the rate of a kernel that does nothing but multiply and add.
    pub peak_gflops: f64,
}

/// What one kernel takes in one update.
#[derive(Clone, Debug)]
pub struct KernelTime {
    /// It follows from the name of the kernel's file.
    pub name: String,
    /// They are counted before any is cut.
    pub dispatches: usize,
    /// It is the time of them all.
    pub seconds: f64,
    /// These are the operations of the networks' matrix products, without padding.
    pub flops: f64,
}

pub(crate) async fn profile(gpu: &Gpu, experiment: Experiment) -> Result<Profile, Refusal> {
    if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
        return Err(Error::new("this adapter has no timestamps, so it cannot be profiled").into());
    }
    let (batch, mut trainer) = super::prepare(gpu, experiment).await?;
    let mut kernels = IndexMap::<_, KernelTime>::new();
    for Dispatch { kernel, flops, .. } in update::learning(&batch.shape, 0).dispatches {
        let unused = KernelTime { name: kernel.name(), dispatches: 0, seconds: 0.0, flops: 0.0 };
        let time = kernels.entry(kernel.file).or_insert(unused);
        time.dispatches += 1;
        time.flops += flops * f64::from(batch.shape.runs());
    }
    // The first update also pays for the buffers' first use.
    run_now(gpu, trainer.task(gpu, &batch, update::pass(&batch.shape, 0, 0, false)).await?).await?;

    let (stopwatch, began, mut updates) = (Stopwatch::new(gpu), Instant::now(), 0);
    while began.elapsed().as_secs_f64() < SECONDS {
        updates += 1;
        let task = trainer.task(gpu, &batch, update::learning(&batch.shape, updates)).await?;
        for (file, seconds) in stopwatch.time(task, BUDGET).await? {
            kernels.entry(file).and_modify(|time| time.seconds += seconds);
        }
    }
    kernels.values_mut().for_each(|time| time.seconds /= f64::from(updates));
    let peak_gflops = peak(&stopwatch).await? / 1e9;
    Ok(Profile { kernels: kernels.into_values().collect(), peak_gflops })
}

pub(crate) fn peak_pass(tuning: Tuning, invocations: u32) -> Pass<()> {
    let mut pass = Pass::new(().into(), tuning, 0..1, 0);
    let kernel =
        Kernel::new("runtime/peak").arg("turns", PEAK_TURNS).arg("scale", 0.5).arg("shift", 1.0);
    let cost = f64::from(2 * 12 * UNROLLED * PEAK_TURNS);
    pass.dispatch(kernel.group(MAX_GROUP).cost(cost), invocations);
    pass
}

pub(crate) fn peak_declarations(_: &str) -> Option<String> {
    Some(constants!(UNROLLED))
}

/// The best of several tries, in floating-point operations a second.
async fn peak(stopwatch: &Stopwatch<'_>) -> Result<f64, Failure> {
    let (gpu, mut pipelines) = (stopwatch.gpu, Pipelines::default());
    let (buffers, mut invocations, mut best) =
        (Buffers([("results", gpu.buffer(16))].into()), 1024, 0.0_f64);
    for _ in 0..24 {
        let pass = peak_pass(gpu.tuning, invocations);
        let flops = f64::from(invocations) * pass.dispatches[0].cost;
        let task = pipelines.task(gpu, pass, &buffers, &peak_declarations).await?;
        let seconds: f64 = stopwatch.time(task, f64::MAX).await?.iter().map(|time| time.1).sum();
        best = best.max(flops / seconds);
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
        let queries = gpu.device.create_query_set(&descriptor);
        Self { gpu, queries, stamps: gpu.query_buffer(count) }
    }

    /// Runs `task`, and gives the file and the seconds of each dispatch.
    async fn time(&self, mut task: Task, budget: f64) -> Result<Vec<(&'static str, f64)>, Failure> {
        let (gpu, mut times) = (self.gpu, Vec::new());
        let tick = f64::from(gpu.queue.get_timestamp_period()) * 1e-9;
        while !task.dispatches.is_empty() {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let (mut encoding, mut kernels) = (Encoding::new(gpu, budget), Vec::new());
            while let Some(dispatch) = encoding.take(&mut task) {
                let first = 2 * kernels.len() as u32;
                let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                    query_set: &self.queries,
                    beginning_of_pass_write_index: Some(first),
                    end_of_pass_write_index: Some(first + 1),
                });
                let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
                encoding.add(&mut encoder.begin_compute_pass(&descriptor), &task, &dispatch);
                kernels.push(dispatch.kernel.file);
            }
            encoding.finish();
            let count = 2 * kernels.len() as u32;
            encoder.resolve_query_set(&self.queries, 0..count, &self.stamps.0, 0);
            gpu.queue.submit([encoder.finish()]);

            let reads = run_now(gpu, Task::default().reading(&self.stamps)).await?;
            let stamps: Vec<[u64; 2]> = bytemuck::pod_collect_to_vec(&reads[0]);
            let seconds =
                stamps.iter().map(|[start, end]| end.saturating_sub(*start) as f64 * tick);
            times.extend(kernels.into_iter().zip(seconds));
        }
        Ok(times)
    }
}
