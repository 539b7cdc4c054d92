//! A piece of GPU work that is ready to be submitted, and the encoding of its dispatches.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use super::device::ARGS_STRIDE;
use super::pipelines::Pipeline;
use super::{Buffer, Buffers, Dispatch, Gpu, MAX_DISPATCHES};

/// Dispatches in order, then copies, then a readback.
#[derive(Default)]
pub(crate) struct Task {
    pub(crate) dispatches: VecDeque<Dispatch>,
    pub(crate) bindings: Bindings,
    /// The share of its cost that is sure to be paid. Frozen runs and ended episodes cost nothing.
    pub(crate) sure_share: f64,
    /// Each goes from the first buffer to the second.
    pub(crate) copies: Vec<(Rc<Buffer>, Rc<Buffer>)>,
    /// The ranges are in bytes.
    pub(crate) reads: Vec<(Rc<Buffer>, Range<u64>)>,
}

/// Each kernel's pipeline and bind group. The buffers must last as long as those do.
#[derive(Default)]
pub(crate) struct Bindings {
    pub(super) groups: Vec<(Rc<Pipeline>, wgpu::BindGroup)>,
    pub(super) buffers: Buffers,
}

impl Task {
    /// Its kernels are bound to these.
    pub(crate) fn buffers(&self) -> &Buffers {
        &self.bindings.buffers
    }

    /// It copies each of `from` to the buffer of its name in `to`.
    pub(crate) fn copying(mut self, from: &Buffers, to: &Buffers) -> Self {
        self.copies.extend(from.0.iter().map(|(name, one)| (one.clone(), to[name].clone())));
        self
    }

    pub(crate) fn reading(mut self, buffer: &Rc<Buffer>) -> Self {
        self.reads.push((buffer.clone(), 0..buffer.0.size()));
        self
    }
}

/// The dispatches of one submission.
pub(crate) struct Encoding<'a> {
    gpu: &'a Gpu,
    budget: f64,
    spent: f64,
    args: Vec<u32>,
}

impl<'a> Encoding<'a> {
    pub(crate) fn new(gpu: &'a Gpu, budget: f64) -> Self {
        Self { gpu, budget, spent: 0.0, args: Vec::new() }
    }

    /// The next dispatch of `task`, while there is room.
    pub(crate) fn take(&mut self, task: &mut Task) -> Option<Dispatch> {
        let has_room =
            self.spent < self.budget && 4 * self.args.len() < MAX_DISPATCHES * ARGS_STRIDE;
        let take = || Dispatch::take(&mut task.dispatches, self.gpu.tuning, self.budget);
        let (dispatch, cost) = has_room.then(take)??;
        self.spent += cost;
        Some(dispatch)
    }

    pub(crate) fn add(&mut self, pass: &mut wgpu::ComputePass, task: &Task, dispatch: &Dispatch) {
        let Dispatch { kernel, args, origin, grid: [x, y, z], .. } = dispatch;
        let found =
            task.bindings.groups.iter().find(|(pipeline, _)| pipeline.kernel.is_like(kernel));
        let ((pipeline, group), at) = (found.expect("a task's kernels are bound"), self.args.len());
        pass.set_pipeline(&pipeline.compiled);
        pass.set_bind_group(0, group, &[4 * at as u32]);
        pass.dispatch_workgroups(*x, *y, *z);
        self.args.extend(args);
        kernel.args.layout.put(&mut self.args[at..], "origin", origin);
        self.args.resize(at + ARGS_STRIDE / 4, 0);
    }

    /// Returns their cost.
    pub(crate) fn finish(self) -> f64 {
        self.gpu.queue.write_buffer(&self.gpu.args, 0, bytemuck::cast_slice(&self.args));
        self.spent
    }
}
