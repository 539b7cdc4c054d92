//! A piece of GPU work, described before any of it is submitted.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::rc::Rc;

use futures::{Stream, StreamExt, TryStreamExt, stream};
use rollick_core::message::Failure;

use crate::batch::Batch;
use crate::gpu::{Bindings, Buffer, Gpu};
use crate::kernel::Kernel;
use crate::platform;
use crate::records::Args;
use crate::shape::Shape;

/// The default limit on each axis of a dispatch.
const MAX_GROUPS: u32 = 65_535;
const HELD_SAMPLES: u32 = 1024;

pub(crate) type Pipelines = HashMap<Kernel, wgpu::ComputePipeline>;

pub(crate) async fn compile(
    gpu: &Gpu,
    shape: &Shape,
    kernels: &[Kernel],
) -> Result<Pipelines, Failure> {
    compile_each(gpu, shape, kernels).try_collect().await
}

/// Compiles side by side, and gives each kernel as soon as it is ready.
pub(crate) fn compile_each(
    gpu: &Gpu,
    shape: &Shape,
    kernels: &[Kernel],
) -> impl Stream<Item = Result<(Kernel, wgpu::ComputePipeline), Failure>> + Unpin {
    let compile = move |&kernel: &Kernel| async move {
        Ok((kernel, gpu.compiler.compile(&format!("{kernel:?}"), kernel.source(shape)).await?))
    };
    stream::iter(kernels).map(compile).buffer_unordered(platform::compiles_at_once())
}

/// Dispatches in order, then copies, then a readback.
#[derive(Default)]
pub(crate) struct Task {
    pub(crate) pass: Option<Pass>,
    /// The share of its cost that is sure to be paid. Frozen runs and ended episodes cost nothing.
    pub(crate) sure_share: f64,
    /// From, to.
    pub(crate) copies: Vec<(Rc<Buffer>, Rc<Buffer>)>,
    /// In bytes.
    pub(crate) reads: Vec<(Rc<Buffer>, Range<u64>)>,
}

impl Task {
    pub(crate) fn reading(mut self, buffer: &Rc<Buffer>, bytes: u64) -> Self {
        self.reads.push((buffer.clone(), 0..bytes));
        self
    }
}

impl From<Pass> for Task {
    fn from(pass: Pass) -> Self {
        Self { pass: Some(pass), ..Self::default() }
    }
}

/// Dispatches over some runs, which share their bindings.
pub(crate) struct Pass {
    pub(crate) shape: Rc<Shape>,
    pub(crate) pipelines: Rc<Pipelines>,
    pub(crate) bindings: Bindings,
    /// For the kernels that run aside, if those have bindings of their own.
    pub(crate) aside: Option<Bindings>,
    pub(crate) runs: Range<u32>,
    /// These two are given to every dispatch.
    pub(crate) update: u32,
    pub(crate) answered_at: u32,
    pub(crate) dispatches: VecDeque<Dispatch>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dispatch {
    pub(crate) kernel: Kernel,
    /// Workgroups, from `args.origin`.
    pub(crate) grid: [u32; 3],
    pub(crate) args: Args,
}

impl Pass {
    /// Over every run of `batch`.
    pub(crate) fn new(
        batch: &Batch,
        pipelines: Rc<Pipelines>,
        bindings: Bindings,
        update: u32,
    ) -> Self {
        let (shape, runs) = (batch.shape.clone(), 0..batch.shape.runs());
        Self {
            shape,
            pipelines,
            bindings,
            aside: None,
            runs,
            update,
            answered_at: 0,
            dispatches: VecDeque::new(),
        }
    }

    pub(crate) fn bindings_for(&self, kernel: Kernel) -> &Bindings {
        self.aside.as_ref().filter(|_| kernel.runs_aside()).unwrap_or(&self.bindings)
    }

    /// For each run, this many invocations.
    pub(crate) fn dispatch(&mut self, kernel: Kernel, invocations: u32, args: Args) {
        self.dispatch_groups(kernel, [invocations.div_ceil(kernel.group(&self.shape)), 1], args);
    }

    /// For each run, a grid of workgroups.
    pub(crate) fn dispatch_groups(&mut self, kernel: Kernel, [x, y]: [u32; 2], args: Args) {
        let (update, answered_at) = (self.update, self.answered_at);
        let args = Args { origin: [0, 0, self.runs.start], update, answered_at, ..args };
        self.dispatches.push_back(Dispatch { kernel, grid: [x, y, self.runs.len() as u32], args });
    }

    /// For each run, `samples` for each of some networks. A workgroup owns `args.total` of them: where it
    /// holds the network, enough to be worth loading it.
    pub(crate) fn dispatch_held(
        &mut self,
        kernel: Kernel,
        [samples, networks]: [u32; 2],
        args: Args,
    ) {
        let total = if self.shape.is_resident() {
            samples.min(HELD_SAMPLES)
        } else {
            kernel.group(&self.shape)
        };
        let args = Args { count: samples, total, ..args };
        self.dispatch_groups(kernel, [samples.div_ceil(total), networks], args);
    }

    /// Plays `steps` steps on each of `lanes`, in ranges that one invocation can take.
    pub(crate) fn dispatch_steps(&mut self, kernel: Kernel, lanes: u32, steps: u32, args: Args) {
        for (first, count) in chunks(0..steps, self.shape.steps_per_dispatch()) {
            self.dispatch(kernel, lanes, Args { first, count, ..args });
        }
    }

    /// The next dispatch and its cost. One that is over `budget` or the limits is cut, by run and
    /// then along x. Workgroups are independent, so cutting changes no result.
    pub(crate) fn take(&mut self, budget: f64) -> Option<(Dispatch, f64)> {
        let mut dispatch = self.dispatches.pop_front()?;
        let tuning = self.shape.tuning;
        let each = dispatch.kernel.cost(&self.shape, &dispatch.args);
        let column = f64::from(dispatch.kernel.group(&self.shape) * dispatch.grid[1]);
        let affordable = (budget / each).max(tuning.parallelism.into()) / column;
        let [x, _, runs] = dispatch.grid;
        let most_x = (affordable as u32).clamp(1, MAX_GROUPS);
        let most_runs = if x > most_x { 1 } else { (affordable as u32 / x).max(1) };

        for (axis, size, most) in [(2, runs, most_runs), (0, x, most_x)] {
            if size > most {
                let mut rest = dispatch;
                rest.grid[axis] -= most;
                rest.args.origin[axis] += most;
                self.dispatches.push_front(rest);
                dispatch.grid[axis] = most;
            }
        }
        let invocations = column * f64::from(dispatch.grid[0]) * f64::from(dispatch.grid[2]);
        Some((dispatch, tuning.dispatch_cost + each * invocations.max(tuning.parallelism.into())))
    }
}

/// The start and length of each piece of `range`.
pub(crate) fn chunks(range: Range<u32>, most: u32) -> impl Iterator<Item = (u32, u32)> {
    let end = range.end;
    range.step_by(most as usize).map(move |first| (first, most.min(end - first)))
}
