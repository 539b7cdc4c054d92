//! The buffers of runs that train in the same dispatches.

use std::rc::Rc;

use rollick_core::tensors::Tensors;
use rollick_core::{Error, Result};

use super::run::CONTROLLER;
use super::{Run, Shape, hindsight, log, settings};
use crate::environment::tables;
use crate::runtime::{Buffers, Gpu};

#[derive(Clone)]
pub(crate) struct Batch {
    pub(crate) shape: Rc<Shape>,
    /// All that training changes. With the number of updates done, it decides every later update.
    pub(crate) state: Buffers,
    /// The state's buffers, and the rest.
    pub(crate) buffers: Buffers,
}

impl Batch {
    /// It is untrained.
    pub(crate) fn new(gpu: &Gpu, shape: Rc<Shape>) -> Self {
        let batch = Self::keeping(gpu, shape, &Buffers::default());
        let fresh = Run { return_variance: 1.0, ..Run::default() };
        gpu.write(&batch.state["runs"], &vec![fresh; batch.shape.runs() as usize]);
        gpu.write(&batch.state["weights"], &batch.shape.initial_weights());
        batch
    }

    /// It has only the buffers that an environment and its reward read.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn without_training(gpu: &Gpu, shape: Rc<Shape>) -> Self {
        let zeros = |name| (name, gpu.buffer(shape.array(name).bytes(shape.runs())));
        let rows = tables::words(&shape.plan).map(|words| (tables::BUFFER, gpu.buffer_of(&words)));
        let buffers = Buffers::default().with(["settings", "runs"].map(zeros)).with(rows);
        Self { shape: shape.clone(), state: Buffers::default(), buffers }.retuned(gpu, shape)
    }

    /// It takes each of `kept` that has the right size, and has zeros for the rest.
    fn keeping(gpu: &Gpu, shape: Rc<Shape>, kept: &Buffers) -> Self {
        let (mut state, mut buffers) = (Buffers::default(), Buffers::default());
        for array in shape.arrays() {
            let bytes = array.bytes(shape.runs());
            let found = kept.0.get(array.name).filter(|buffer| buffer.0.size() == bytes);
            let buffer = found.cloned().unwrap_or_else(|| gpu.buffer(bytes));
            state.0.extend(array.is_state.then(|| (array.name, buffer.clone())));
            buffers.0.insert(array.name, buffer);
        }
        // All runs share the log and the tables, and no edit changes them.
        let upload = |log: &log::Log| {
            kept.0.get(log::BUFFER).cloned().unwrap_or_else(|| log.upload(gpu, &shape.plan))
        };
        buffers.0.extend(shape.log.as_ref().map(|log| (log::BUFFER, upload(log))));
        let fresh = || Some(gpu.buffer_of(&tables::words(&shape.plan)?));
        let shared = kept.0.get(tables::BUFFER).cloned().or_else(fresh);
        buffers.0.extend(shared.map(|buffer| (tables::BUFFER, buffer)));
        Self { shape: shape.clone(), state, buffers }.retuned(gpu, shape)
    }

    /// The same runs under other settings, from the next submission on.
    pub(crate) fn retuned(&self, gpu: &Gpu, shape: Rc<Shape>) -> Self {
        let each_run =
            shape.seeds().flat_map(|(plan, seed)| settings::of(shape.learner, plan, seed).words);
        gpu.write(&self.buffers["settings"], &each_run.collect::<Vec<_>>());
        Self { shape, ..self.clone() }
    }

    /// The same runs under other expressions. What they learned is kept, and every lane starts anew.
    pub(crate) fn reshaped(&self, gpu: &Gpu, shape: Rc<Shape>) -> Self {
        let mut kept = self.buffers.clone();
        // Views that are under way keep the old settings, whose weights match their terms.
        kept.0.retain(|name, _| {
            !["settings", "lanes", "evaluation_lanes", hindsight::LANES].contains(name)
        });
        Self::keeping(gpu, shape, &kept)
    }

    /// Sets a word of one field of a run's record, from the next submission on.
    pub(crate) fn set(&self, gpu: &Gpu, run: usize, (field, index): (&str, usize), word: u32) {
        let layout = Run::layout();
        let at = run * layout.words() + layout.range(field).start + index;
        gpu.write_at(&self.state["runs"], 4 * at as u64, &[word]);
    }

    /// Clears the controller of a constraint whose cost is no longer the same thing.
    pub(crate) fn forget_cost(&self, gpu: &Gpu, run: usize, constraint: usize) {
        for (field, _) in CONTROLLER {
            self.set(gpu, run, (field, 1 + constraint), 0);
        }
    }

    /// A state to look at, with the weights of a safetensors file in place of its own.
    pub(crate) fn with_weights(&self, gpu: &Gpu, file: &[u8]) -> Result<Buffers> {
        let tensors = Tensors::read(file)
            .map_err(|cause| Error::new(format!("these weights are damaged: {cause}")))?;
        // A file of weights to look at need not have the past policies, which only training meets.
        let mut weights = self.shape.array("weights");
        weights
            .record
            .tensors
            .retain(|one| !one.name.starts_with("pool.") || tensors.0.contains_key(&one.name));
        let words = weights.unpack(self.shape.runs(), &tensors)?;
        Ok(self.state.with([("weights", gpu.buffer_of(&words))]))
    }
}
