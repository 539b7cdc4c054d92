//! Feeds tasks to the GPU in submissions of bounded time, and hands back what they read.
//!
//! Several submissions are in flight at once, so the GPU never waits for a readback.

use std::collections::VecDeque;
use std::ops::Range;

use futures::channel::oneshot;
use rollick_core::message::Failure;
use web_time::Instant;

use super::{Buffer, Encoding, Gpu, Task, platform};

/// This is far below any driver's watchdog.
const SUBMISSION_SECONDS: f64 = 0.04;
/// This is long enough to cover a browser's slowest readback, and short enough that an edit feels prompt.
const IN_FLIGHT_SECONDS: f64 = 0.25;
const MAX_IN_FLIGHT: usize = 256;
/// The submissions that views may have in flight, whatever the rate says: at first, and at the most.
const FIRST_WINDOW: usize = 8;
const MAX_WINDOW: usize = 64;
/// This many floating-point operations a second are assumed of an adapter before it is timed.
const SLOWEST_RATE: f64 = 2e8;
/// Larger staging buffers are freed after use.
const MAX_KEPT_STAGING_BYTES: u64 = 4 << 20;

/// `T` says what a submission was for.
pub(crate) struct Submissions<T> {
    in_flight: VecDeque<Submission<T>>,
    spare_staging: Vec<Buffer>,
    /// The costs of all that has been submitted, and of all that has completed.
    submitted: Cost,
    completed: Cost,
    /// Cost done in a second, as measured.
    rate: f64,
    /// A view's cost is never sure, so views teach nothing about the rate. Like TCP's, this window grows
    /// while submissions complete promptly, and halves when one is late.
    window: usize,
    last_completion: Instant,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    least: f64,
    most: f64,
}

struct Submission<T> {
    tag: T,
    index: Option<wgpu::SubmissionIndex>,
    staging: Buffer,
    /// These are in bytes of `staging`.
    reads: Vec<Range<u64>>,
    mapped: oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>,
    sent: Instant,
    /// `Submissions::completed` when it was sent, and once it has completed.
    span: Range<Cost>,
    /// It was sent with half of the window or more in use.
    fills_window: bool,
}

pub(crate) struct Completion<T> {
    pub(crate) tag: T,
    /// One for each of the task's reads, if this was the task's last submission.
    pub(crate) reads: Vec<Vec<u32>>,
    /// How long the GPU was busy with it.
    pub(crate) seconds: f64,
}

impl<T> Submissions<T> {
    pub(crate) fn new() -> Self {
        Self {
            in_flight: VecDeque::new(),
            spare_staging: Vec::new(),
            submitted: Cost::default(),
            completed: Cost::default(),
            rate: SLOWEST_RATE,
            window: FIRST_WINDOW,
            last_completion: Instant::now(),
        }
    }

    pub(crate) fn has_room(&self) -> bool {
        let is_short = self.submitted.most - self.completed.most < self.rate * IN_FLIGHT_SECONDS;
        self.in_flight.len() < 2 || (is_short && self.in_flight.len() < MAX_IN_FLIGHT)
    }

    pub(crate) fn has_room_for_views(&self) -> bool {
        self.has_room() || self.in_flight.len() < self.window
    }

    pub(crate) fn tags(&mut self) -> impl Iterator<Item = &mut T> {
        self.in_flight.iter_mut().map(|one| &mut one.tag)
    }

    /// Submits the next part of `task`, and says whether that was its last. `tag` is told so too.
    pub(crate) fn submit(
        &mut self,
        gpu: &Gpu,
        task: &mut Task,
        tag: impl FnOnce(bool) -> T,
    ) -> bool {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if !task.dispatches.is_empty() {
            let mut compute = encoder.begin_compute_pass(&Default::default());
            let mut encoding = Encoding::new(gpu, self.rate * SUBMISSION_SECONDS);
            while let Some(dispatch) = encoding.take(task) {
                encoding.add(&mut compute, task, &dispatch);
            }
            let cost = encoding.finish();
            self.submitted.least += task.sure_share * cost;
            self.submitted.most += cost;
        }
        let is_last = task.dispatches.is_empty();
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
        let index = gpu.queue.submit([encoder.finish()]);
        let span = self.completed..self.submitted;
        let (tag, fills_window) = (tag(is_last), self.in_flight.len() >= self.window / 2);
        let submission =
            Submission { tag, index, staging, reads, mapped, sent, span, fills_window };
        self.in_flight.push_back(submission);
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
    pub(crate) fn poll(&mut self, gpu: &Gpu) -> Option<Result<Completion<T>, Failure>> {
        let _ = gpu.device.poll(wgpu::PollType::Poll);
        let mapped = self.in_flight.front_mut()?.mapped.try_recv().transpose()?;
        Some(self.finish(gpu, mapped.is_ok_and(|result| result.is_ok())))
    }

    /// Waits for the oldest submission, or for ever if there is none. Safe to cancel.
    pub(crate) async fn wait(&mut self, gpu: &Gpu) -> Result<Completion<T>, Failure> {
        let Some(oldest) = self.in_flight.front_mut() else { return std::future::pending().await };
        platform::wait_for(&gpu.device, &oldest.index);
        let mapped = (&mut oldest.mapped).await;
        self.finish(gpu, mapped.is_ok_and(|result| result.is_ok()))
    }

    fn finish(&mut self, gpu: &Gpu, is_mapped: bool) -> Result<Completion<T>, Failure> {
        gpu.check()?;
        let oldest = self.in_flight.pop_front().filter(|_| is_mapped);
        let lost = || Failure::DeviceLost("results could not be read back".into());
        let oldest = oldest.ok_or_else(lost)?;
        let bytes = oldest.staging.0.get_mapped_range(..).map_err(|_| lost())?;
        let words = |read: &Range<u64>| {
            bytemuck::pod_collect_to_vec(&bytes[read.start as usize..read.end as usize])
        };
        let reads = oldest.reads.iter().map(words).collect();
        drop(bytes);
        oldest.staging.0.unmap();
        if oldest.staging.0.size() <= MAX_KEPT_STAGING_BYTES {
            self.spare_staging.push(oldest.staging);
        }

        let now = Instant::now();
        let since = oldest.sent.max(gpu.last_interruption.get());
        let waited = (now - since).as_secs_f64().max(1e-3);
        let Range { start, end } = oldest.span;
        // Work that was under way during an interruption may have been done before `since`.
        if since == oldest.sent {
            self.rate = self.rate.max((end.least - start.least) / waited);
        }
        // A small submission that was quick says more about latency than about the rate.
        if waited > 1.5 * IN_FLIGHT_SECONDS {
            self.rate = self.rate.min((end.most - start.most) / waited).max(SLOWEST_RATE);
            self.window /= 2;
        } else if oldest.fills_window && waited < IN_FLIGHT_SECONDS {
            self.window = MAX_WINDOW.min(self.window + 2);
        }
        let seconds = (now - since.max(self.last_completion)).as_secs_f64();
        (self.completed, self.last_completion) = (end, now);
        Ok(Completion { tag: oldest.tag, reads, seconds })
    }
}

impl Submissions<bool> {
    /// Runs a task to its end and returns what it read. Nothing else waits for its turn, so its parts are sent
    /// without waiting for one another.
    pub(crate) async fn run(
        &mut self,
        gpu: &Gpu,
        mut task: Task,
    ) -> Result<Vec<Vec<u32>>, Failure> {
        let mut is_sent = false;
        loop {
            let completion = match self.poll(gpu) {
                Some(completion) => completion?,
                None if is_sent || self.in_flight.len() == MAX_IN_FLIGHT => self.wait(gpu).await?,
                None => {
                    is_sent = self.submit(gpu, &mut task, |is_last| is_last);
                    continue;
                }
            };
            if completion.tag {
                gpu.last_interruption.set(Instant::now());
                return Ok(completion.reads);
            }
        }
    }
}

/// As `Submissions::run`, for rare work outside the training loop.
pub(crate) async fn run_now(gpu: &Gpu, task: Task) -> Result<Vec<Vec<u32>>, Failure> {
    Submissions::new().run(gpu, task).await
}
