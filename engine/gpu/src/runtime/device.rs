//! The device, and the buffers that are made on it.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use rollick_core::Adapter;
use rollick_core::message::Failure;
use web_time::Instant;
use wgpu::BufferUsages as Usage;

use super::adapter::{self, Choice};
use super::pipelines::Compiler;
use super::{Buffer, Tuning};

/// The alignment of a dynamic offset under the default limits.
pub(super) const ARGS_STRIDE: usize = 256;
pub(crate) const MAX_DISPATCHES: usize = 1024;
/// Keeps every index of a 32-bit word within 32 bits, with room to spare.
const MAX_BUFFER_BYTES: u64 = 2 << 30;
/// Banded kernels rely on this, in `non_negative`. Lavapipe's own limit is lower.
const MAX_BANDED_BUFFER_BYTES: u64 = 1 << 30;
/// Invocations in a workgroup, in WebGPU's compatibility mode. No adapter is asked for more.
pub(crate) const MAX_GROUP: u32 = 128;
/// On lavapipe, a kernel may have `weights` and one other buffer a second time, in pairs.
pub(crate) const PAIRED_BINDINGS: u32 = 2;

pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) adapter: Adapter,
    pub(crate) tuning: Tuning,
    /// The largest buffer that can be bound, in bytes.
    pub(crate) buffer_limit: u64,
    /// Each dispatch of a submission has its own slot.
    pub(crate) args: wgpu::Buffer,
    /// When the engine last waited for something else, such as a compile. That is not training time.
    pub(crate) last_interruption: Cell<Instant>,
    pub(crate) compiler: Compiler,
    failure: Arc<OnceLock<Failure>>,
}

impl Gpu {
    pub(crate) async fn open(choice: Choice, default_limits: bool) -> Result<Self, Failure> {
        let adapter = adapter::open(choice).await?;

        let least = wgpu::Limits {
            max_compute_invocations_per_workgroup: MAX_GROUP,
            max_compute_workgroup_size_x: MAX_GROUP,
            max_compute_workgroup_size_y: MAX_GROUP,
            ..Default::default()
        };
        // Compatibility mode also lowers limits that only drawing needs.
        let mut required_limits = least.or_worse_values_from(&adapter.limits());
        if !default_limits {
            required_limits.max_buffer_size = adapter.limits().max_buffer_size;
            required_limits.max_storage_buffer_binding_size =
                adapter.limits().max_storage_buffer_binding_size;
        }
        // It decides the order of sums, so it is the adapter's own even under the default limits.
        let room = adapter.limits().max_compute_workgroup_storage_size;
        required_limits.max_compute_workgroup_storage_size = room;
        let tuning = adapter::tuning(&adapter)?;
        if tuning.stripe > 0 {
            required_limits.max_storage_buffers_per_shader_stage += PAIRED_BINDINGS;
        }
        let buffer_limit = (required_limits.max_storage_buffer_binding_size)
            .min(required_limits.max_buffer_size)
            .min(if tuning.banded_bytes > 0 { MAX_BANDED_BUFFER_BYTES } else { MAX_BUFFER_BYTES });
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let mut required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        required_features.set(adapter::STRIPE_FEATURES, tuning.stripe > 0);
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            memory_hints,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(gpu_failure)?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(gpu_failure(error)))));
        device.set_device_lost_callback(move |_, message| {
            drop(on_loss.set(Failure::DeviceLost(message)))
        });

        let compiler = Compiler::new(&device, tuning);
        let args = raw_buffer(&device, (MAX_DISPATCHES * ARGS_STRIDE) as u64, Usage::UNIFORM);
        let adapter = adapter::describe(&adapter, &device, tuning);
        Ok(Self {
            device,
            queue,
            adapter,
            tuning: tuning.within(room),
            buffer_limit,
            args,
            last_interruption: Cell::new(Instant::now()),
            compiler,
            failure,
        })
    }

    /// The first error that the device reported, if it has.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// It starts as zeros.
    pub(crate) fn buffer(&self, bytes: u64) -> Rc<Buffer> {
        Rc::new(Buffer(raw_buffer(&self.device, bytes, Usage::STORAGE | Usage::COPY_SRC)))
    }

    pub(crate) fn buffer_of<T: Pod>(&self, values: &[T]) -> Rc<Buffer> {
        let buffer = self.buffer(size_of_val(values) as u64);
        self.write(&buffer, values);
        buffer
    }

    pub(crate) fn query_buffer(&self, queries: u32) -> Rc<Buffer> {
        let bytes = u64::from(queries * wgpu::QUERY_SIZE);
        Rc::new(Buffer(raw_buffer(&self.device, bytes, Usage::QUERY_RESOLVE | Usage::COPY_SRC)))
    }

    pub(crate) fn staging_buffer(&self, bytes: u64) -> Buffer {
        Buffer(raw_buffer(&self.device, bytes, Usage::MAP_READ))
    }

    /// It takes effect before the next submission.
    pub(crate) fn write<T: Pod>(&self, buffer: &Buffer, values: &[T]) {
        self.write_at(buffer, 0, values);
    }

    /// Writes from the byte `at`, before the next submission.
    pub(crate) fn write_at<T: Pod>(&self, buffer: &Buffer, at: u64, values: &[T]) {
        self.queue.write_buffer(&buffer.0, at, bytemuck::cast_slice(values));
    }
}

pub(crate) fn gpu_failure(error: impl std::fmt::Display) -> Failure {
    Failure::Gpu(error.to_string())
}

fn raw_buffer(device: &wgpu::Device, size: u64, usage: Usage) -> wgpu::Buffer {
    let usage = usage | Usage::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    device.create_buffer(&descriptor)
}
