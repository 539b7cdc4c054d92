//! Feeds tasks to the GPU in submissions of bounded time, and hands back what they read.
//!
//! Several submissions are in flight at once, so the GPU never waits for a readback.

use std::collections::VecDeque;
use std::ops::Range;

use futures::channel::oneshot;
use rollick_core::message::Failure;
use web_time::Instant;

use crate::gpu::{ARGS_STRIDE, Buffer, Gpu, MAX_DISPATCHES};
use crate::platform;
use crate::task::{Dispatch, Pass, Task};

/// Far below any driver's watchdog.
const SUBMISSION_SECONDS: f64 = 0.04;
/// Long enough to cover a browser's slowest readback, and short enough that an edit feels prompt.
const IN_FLIGHT_SECONDS: f64 = 0.25;
const MAX_FLIGHTS: usize = 256;
/// The submissions that views may have in flight, whatever the rate says: at first, and at the most.
const FIRST_WINDOW: usize = 8;
const MAX_WINDOW: usize = 64;
/// In floating-point operations a second: what is assumed of an adapter before it is timed.
const SLOWEST_RATE: f64 = 2e8;
/// Larger staging buffers are freed after use.
const MAX_KEPT_STAGING_BYTES: u64 = 4 << 20;

/// `T` says what a submission was for.
pub(crate) struct Pump<T> {
    flights: VecDeque<Flight<T>>,
    spare_staging: Vec<Buffer>,
    /// Of all that has been submitted, and of all that has landed.
    submitted: Cost,
    landed: Cost,
    /// Cost done in a second, as measured.
    rate: f64,
    /// A view's cost is never sure, so views teach nothing about the rate. Like TCP's, this window grows
    /// while submissions land promptly, and halves when one is late.
    window: usize,
    last_landing: Instant,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    least: f64,
    most: f64,
}

struct Flight<T> {
    tag: T,
    submission: Option<wgpu::SubmissionIndex>,
    staging: Buffer,
    /// In bytes of `staging`.
    reads: Vec<Range<u64>>,
    mapped: oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>,
    sent: Instant,
    /// `Pump::landed` when it was sent, and once it has landed.
    span: Range<Cost>,
    /// It was sent with half of the window or more in use.
    fills_window: bool,
}

pub(crate) struct Landing<T> {
    pub(crate) tag: T,
    /// One for each of the task's reads, if this was the task's last submission.
    pub(crate) reads: Vec<Vec<u32>>,
    /// How long the GPU was busy with it.
    pub(crate) seconds: f64,
}

impl<T> Pump<T> {
    pub(crate) fn new() -> Self {
        Self {
            flights: VecDeque::new(),
            spare_staging: Vec::new(),
            submitted: Cost::default(),
            landed: Cost::default(),
            rate: SLOWEST_RATE,
            window: FIRST_WINDOW,
            last_landing: Instant::now(),
        }
    }

    pub(crate) fn has_room(&self) -> bool {
        let is_short = self.submitted.most - self.landed.most < self.rate * IN_FLIGHT_SECONDS;
        self.flights.len() < 2 || (is_short && self.flights.len() < MAX_FLIGHTS)
    }

    pub(crate) fn has_room_for_views(&self) -> bool {
        self.has_room() || self.flights.len() < self.window
    }

    pub(crate) fn tags(&mut self) -> impl Iterator<Item = &mut T> {
        self.flights.iter_mut().map(|flight| &mut flight.tag)
    }

    /// Submits the next part of `task`, and says whether that was its last. `tag` is told so too.
    pub(crate) fn submit(
        &mut self,
        gpu: &Gpu,
        task: &mut Task,
        tag: impl FnOnce(bool) -> T,
    ) -> bool {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if let Some(pass) = &mut task.pass {
            let mut compute = encoder.begin_compute_pass(&Default::default());
            let mut encoding = Encoding::new(self.rate * SUBMISSION_SECONDS);
            while let Some(dispatch) = encoding.take(pass) {
                encoding.add(&mut compute, pass, dispatch);
            }
            let cost = encoding.finish(gpu);
            self.submitted.least += task.sure_share * cost;
            self.submitted.most += cost;
        }
        let is_last = task.pass.as_ref().is_none_or(|pass| pass.dispatches.is_empty());
        let (copies, sources) =
            if is_last { (&*task.copies, &*task.reads) } else { Default::default() };
        for (from, to) in copies {
            encoder.copy_buffer_to_buffer(&from.0, 0, &to.0, 0, from.0.size());
        }

        // Even with nothing to read a buffer is mapped: unlike other signals, that fails on a lost device.
        let staging =
            self.staging(gpu, sources.iter().map(|(_, range)| range.end - range.start).sum());
        let mut reads: Vec<Range<u64>> = Vec::new();
        for (buffer, range) in sources {
            let (at, bytes) = (reads.last().map_or(0, |read| read.end), range.end - range.start);
            encoder.copy_buffer_to_buffer(&buffer.0, range.start, &staging.0, at, bytes);
            reads.push(at..at + bytes);
        }
        if reads.is_empty() {
            encoder.clear_buffer(&staging.0, 0, None);
        }
        let (sender, mapped) = oneshot::channel();
        encoder.map_buffer_on_submit(&staging.0, wgpu::MapMode::Read, .., |result| {
            drop(sender.send(result))
        });

        let sent = Instant::now();
        let submission = gpu.queue.submit([encoder.finish()]);
        let span = self.landed..self.submitted;
        self.flights.push_back(Flight {
            tag: tag(is_last),
            submission,
            staging,
            reads,
            mapped,
            sent,
            span,
            fills_window: self.flights.len() >= self.window / 2,
        });
        is_last
    }

    fn staging(&mut self, gpu: &Gpu, bytes: u64) -> Buffer {
        let size = match bytes {
            ..=MAX_KEPT_STAGING_BYTES => bytes.max(256).next_power_of_two(),
            _ => bytes,
        };
        match self.spare_staging.iter().position(|spare| spare.0.size() == size) {
            Some(index) => self.spare_staging.swap_remove(index),
            None => gpu.staging_buffer(size),
        }
    }

    /// The oldest submission, if it is done already.
    pub(crate) fn try_land(&mut self, gpu: &Gpu) -> Option<Result<Landing<T>, Failure>> {
        let _ = gpu.device.poll(wgpu::PollType::Poll);
        let mapped = self.flights.front_mut()?.mapped.try_recv().transpose()?;
        Some(self.finish(gpu, mapped.is_ok_and(|result| result.is_ok())))
    }

    /// Waits for the oldest submission, or for ever if there is none. Safe to cancel.
    pub(crate) async fn land(&mut self, gpu: &Gpu) -> Result<Landing<T>, Failure> {
        let Some(flight) = self.flights.front_mut() else { return std::future::pending().await };
        platform::wait_for(&gpu.device, &flight.submission);
        let mapped = (&mut flight.mapped).await;
        self.finish(gpu, mapped.is_ok_and(|result| result.is_ok()))
    }

    fn finish(&mut self, gpu: &Gpu, is_mapped: bool) -> Result<Landing<T>, Failure> {
        gpu.check()?;
        let flight = self.flights.pop_front().filter(|_| is_mapped);
        let lost = || Failure::DeviceLost("results could not be read back".into());
        let flight = flight.ok_or_else(lost)?;
        let bytes = flight.staging.0.get_mapped_range(..).map_err(|_| lost())?;
        let words = |read: &Range<u64>| {
            bytemuck::pod_collect_to_vec(&bytes[read.start as usize..read.end as usize])
        };
        let reads = flight.reads.iter().map(words).collect();
        drop(bytes);
        flight.staging.0.unmap();
        if flight.staging.0.size() <= MAX_KEPT_STAGING_BYTES {
            self.spare_staging.push(flight.staging);
        }

        let now = Instant::now();
        let since = flight.sent.max(gpu.last_interruption.get());
        let waited = (now - since).as_secs_f64().max(1e-3);
        let Range { start, end } = flight.span;
        // Work that was under way during an interruption may have been done before `since`.
        if since == flight.sent {
            self.rate = self.rate.max((end.least - start.least) / waited);
        }
        // A small submission that was quick says more about latency than about the rate.
        if waited > 1.5 * IN_FLIGHT_SECONDS {
            self.rate = self.rate.min((end.most - start.most) / waited).max(SLOWEST_RATE);
            self.window /= 2;
        } else if flight.fills_window && waited < IN_FLIGHT_SECONDS {
            self.window = MAX_WINDOW.min(self.window + 2);
        }
        let seconds = (now - since.max(self.last_landing)).as_secs_f64();
        (self.landed, self.last_landing) = (end, now);
        Ok(Landing { tag: flight.tag, reads, seconds })
    }
}

/// The dispatches of one submission.
pub(crate) struct Encoding {
    budget: f64,
    spent: f64,
    args: Vec<u8>,
}

impl Encoding {
    pub(crate) fn new(budget: f64) -> Self {
        Self { budget, spent: 0.0, args: Vec::new() }
    }

    /// The next dispatch of `pass`, while there is room.
    pub(crate) fn take(&mut self, pass: &mut Pass) -> Option<Dispatch> {
        let has_room = self.spent < self.budget && self.args.len() < MAX_DISPATCHES * ARGS_STRIDE;
        let (dispatch, cost) = has_room.then(|| pass.take(self.budget))??;
        self.spent += cost;
        Some(dispatch)
    }

    pub(crate) fn add(&mut self, compute: &mut wgpu::ComputePass, pass: &Pass, dispatch: Dispatch) {
        compute.set_pipeline(&pass.pipelines[&dispatch.kernel]);
        compute.set_bind_group(
            0,
            &pass.bindings_for(dispatch.kernel).group,
            &[self.args.len() as u32],
        );
        let [x, y, z] = dispatch.grid;
        compute.dispatch_workgroups(x, y, z);
        self.args.extend_from_slice(bytemuck::bytes_of(&dispatch.args));
        self.args.resize(self.args.len().next_multiple_of(ARGS_STRIDE), 0);
    }

    /// Returns their cost.
    pub(crate) fn finish(self, gpu: &Gpu) -> f64 {
        gpu.queue.write_buffer(&gpu.args, 0, &self.args);
        self.spent
    }
}

/// Runs a task to its end and returns what it read. For rare work outside the training loop. Nothing
/// else waits for its turn, so its parts are sent without waiting for one another.
pub(crate) async fn run_now(gpu: &Gpu, mut task: Task) -> Result<Vec<Vec<u32>>, Failure> {
    let (mut pump, mut is_sent) = (Pump::new(), false);
    loop {
        let landing = match pump.try_land(gpu) {
            Some(landing) => landing?,
            None if is_sent || pump.flights.len() == MAX_FLIGHTS => pump.land(gpu).await?,
            None => {
                is_sent = pump.submit(gpu, &mut task, |is_last| is_last);
                continue;
            }
        };
        if landing.tag {
            gpu.last_interruption.set(Instant::now());
            return Ok(landing.reads);
        }
    }
}
