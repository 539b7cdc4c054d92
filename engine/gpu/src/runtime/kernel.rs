//! Kernels, and passes of their dispatches. Both are plain data, which needs no device.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use super::{Record, Tuning, Value};

/// What a load from a buffer counts for in a kernel's cost, in floating-point operations.
pub(crate) const LOAD: f64 = 32.0;
/// The default limit on each axis of a dispatch.
const MAX_GROUPS: u32 = 65_535;

/// A kernel with its arguments, declared where it is dispatched. Its file names the buffers that it reads
/// and writes. One file with the same imports must always have the same workgroup and kinds of argument.
#[derive(Clone)]
pub(crate) struct Kernel {
    pub(crate) file: &'static str,
    pub(crate) imports: Vec<&'static str>,
    /// The module of its entry point, which the tuning decides when it is dispatched.
    pub(crate) entry: &'static str,
    /// Invocations in a workgroup. Until it is dispatched, 0 stands for the tuning's.
    pub(crate) group: u32,
    pub(crate) args: Record,
    /// Roughly what one invocation costs, in floating-point operations.
    pub(crate) cost: f64,
    /// The operations of matrix products that the dispatch does for one run, without padding.
    pub(crate) flops: f64,
}

impl Kernel {
    pub(crate) fn new(file: &'static str) -> Self {
        // `zero` is a number that compilers cannot see through.
        let args = Record::new("Args").with("origin", [0; 3]).with("zero", 0);
        Self {
            file,
            imports: Vec::new(),
            entry: "runtime/entry",
            group: 0,
            args,
            cost: LOAD,
            flops: 0.0,
        }
    }

    /// Adds a module that defines what the file leaves open.
    pub(crate) fn import(mut self, module: &'static str) -> Self {
        self.imports.push(module);
        self
    }

    pub(crate) fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// In WGSL it is `args.NAME`.
    pub(crate) fn arg(self, name: &'static str, value: impl Value) -> Self {
        Self { args: self.args.with(name, value), ..self }
    }

    pub(crate) fn cost(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    pub(crate) fn flops(self, flops: f64) -> Self {
        Self { flops, ..self }
    }

    /// Whether one pipeline serves both.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let is_like = self.file == other.file && self.imports == other.imports;
        let is_same =
            || self.group == other.group && self.args.layout.fields == other.args.layout.fields;
        debug_assert!(!is_like || is_same(), "`{}` is declared in two ways", self.file);
        is_like
    }

    /// Its file's name in camel case. A learner's `loss` has the name of its folder.
    pub(crate) fn name(&self) -> String {
        let stem = self.file.trim_end_matches("/loss").rsplit('/').next().unwrap_or_default();
        stem.split('_').map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
    }
}

#[derive(Clone)]
pub(crate) struct Dispatch {
    /// It is the first of the pass's kernels that is like this one. The next three fields are this one's own.
    pub(crate) kernel: Rc<Kernel>,
    pub(crate) args: Box<[u32]>,
    pub(crate) cost: f64,
    pub(crate) flops: f64,
    /// The first workgroup on each axis, and how many there are.
    pub(crate) origin: [u32; 3],
    pub(crate) grid: [u32; 3],
}

/// Dispatches over some runs, in order. `S` is what their sizes follow from.
pub(crate) struct Pass<S> {
    pub(crate) shape: Rc<S>,
    pub(crate) tuning: Tuning,
    pub(crate) runs: Range<u32>,
    /// Every kernel is given these as arguments: the number of this pass, and that from which schedules count.
    pub(crate) update: u32,
    pub(crate) rescheduled_at: u32,
    pub(crate) dispatches: VecDeque<Dispatch>,
    /// One of each kernel, in the order of their first dispatch. A pass can have a million dispatches.
    pub(crate) kernels: Vec<Rc<Kernel>>,
}

impl<S> Pass<S> {
    pub(crate) fn new(shape: Rc<S>, tuning: Tuning, runs: Range<u32>, update: u32) -> Self {
        let (dispatches, kernels) = Default::default();
        Self { shape, tuning, runs, update, rescheduled_at: 0, dispatches, kernels }
    }

    fn group_of(&self, kernel: &Kernel) -> u32 {
        if kernel.group == 0 { self.tuning.group } else { kernel.group }
    }

    /// Each run has this many invocations.
    pub(crate) fn dispatch(&mut self, kernel: Kernel, invocations: u32) {
        self.dispatch_rows(kernel, [invocations, 1]);
    }

    /// Each run has `rows` rows of this many invocations.
    pub(crate) fn dispatch_rows(&mut self, kernel: Kernel, [invocations, rows]: [u32; 2]) {
        let groups = invocations.div_ceil(self.group_of(&kernel));
        self.dispatch_groups(kernel, [groups, rows]);
    }

    /// Each run has a grid of workgroups.
    pub(crate) fn dispatch_groups(&mut self, kernel: Kernel, [x, y]: [u32; 2]) {
        let entry = if self.tuning.stripe > 0 { "runtime/lavapipe/entry" } else { kernel.entry };
        let kernel = Kernel { entry, group: self.group_of(&kernel), ..kernel };
        let kernel = kernel.arg("update", self.update).arg("rescheduled_at", self.rescheduled_at);
        let (args, cost, flops) = (kernel.args.words[..].into(), kernel.cost, kernel.flops);
        let known = self.kernels.iter().find(|known| known.is_like(&kernel)).cloned();
        let kernel = known.unwrap_or_else(|| self.kernels.push_mut(Rc::new(kernel)).clone());
        let (origin, grid) = ([0, 0, self.runs.start], [x, y, self.runs.len() as u32]);
        self.dispatches.push_back(Dispatch { kernel, args, cost, flops, origin, grid });
    }
}

impl Dispatch {
    /// The next of `queue` and its cost. One that is over `budget` or the limits is cut, by run and then
    /// along x. Workgroups are independent, so cutting changes no result.
    pub(crate) fn take(
        queue: &mut VecDeque<Self>,
        tuning: Tuning,
        budget: f64,
    ) -> Option<(Self, f64)> {
        let mut dispatch = queue.pop_front()?;
        let each = dispatch.cost;
        let column = f64::from(dispatch.kernel.group * dispatch.grid[1]);
        let affordable = (budget / each).max(tuning.parallelism.into()) / column;
        let [x, _, runs] = dispatch.grid;
        let most_x = (affordable as u32).clamp(1, MAX_GROUPS);
        let most_runs = if x > most_x { 1 } else { (affordable as u32 / x).max(1) };

        for (axis, size, most) in [(2, runs, most_runs), (0, x, most_x)] {
            if size > most {
                let mut rest = dispatch.clone();
                rest.grid[axis] -= most;
                rest.origin[axis] += most;
                queue.push_front(rest);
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
