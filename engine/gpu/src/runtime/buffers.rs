//! Buffers: how one is declared, how it goes to and from a run file, and sets of them by name.

use std::ops::Index;
use std::rc::Rc;

use indexmap::IndexMap;
use rollick_core::Result;
use rollick_core::tensors::{self, Tensors};

use super::{Gpu, Layout, Tensor};

/// Declares a buffer, which holds the same records for each run.
#[derive(Clone)]
pub(crate) struct Array {
    /// Kernels ask for it by this name.
    pub(crate) name: &'static str,
    pub(crate) record: Layout,
    /// How many records a run has, if that is an axis of their tensors.
    count: Option<u64>,
    /// Whether it lasts from one update to the next, so that checkpoints and run files must hold it.
    pub(crate) is_state: bool,
    /// What a message calls it, and how a user can make it smaller.
    pub(crate) excess: Option<(&'static str, &'static str)>,
}

impl Array {
    /// Each run has one record.
    pub(crate) fn new(name: &'static str, record: Layout) -> Self {
        Self { name, record, count: None, is_state: false, excess: None }
    }

    pub(crate) fn of(name: &'static str, count: impl Into<u64>, record: Layout) -> Self {
        Self { count: Some(count.into()), ..Self::new(name, record) }
    }

    pub(crate) fn state(self) -> Self {
        Self { is_state: true, ..self }
    }

    pub(crate) fn if_too_large(self, what: &'static str, help: &'static str) -> Self {
        Self { excess: Some((what, help)), ..self }
    }

    pub(crate) fn bytes(&self, runs: u32) -> u64 {
        self.record.bytes(self.count.unwrap_or(1)) * u64::from(runs)
    }

    pub(crate) fn wgsl(&self) -> String {
        let (name, element) = (self.name, self.record.element());
        format!("{}var<storage> {name}: array<{element}>;\n", self.record.wgsl())
    }

    fn shape_of(&self, runs: u32, tensor: &Tensor) -> Vec<usize> {
        let axes = [runs.into()].into_iter().chain(self.count).map(|count| count as usize);
        axes.chain(tensor.shape.iter().copied()).collect()
    }

    pub(crate) fn pack(&self, runs: u32, buffer: &[u32], tensors: &mut Tensors) {
        for tensor in &self.record.tensors {
            let (records, places) = (buffer.chunks_exact(self.record.words()), tensor.places());
            let words = records.flat_map(|record| places.iter().map(|&at| record[at])).collect();
            let packed =
                tensors::Tensor { kind: tensor.kind, shape: self.shape_of(runs, tensor), words };
            tensors.0.insert(tensor.name.clone(), packed);
        }
    }

    /// Whatever no tensor names is zero.
    pub(crate) fn unpack(&self, runs: u32, tensors: &Tensors) -> Result<Vec<u32>> {
        let find = |tensor: &Tensor| tensors.get(&tensor.name, &self.shape_of(runs, tensor));
        let found: Vec<_> = self.record.tensors.iter().map(find).collect::<Result<_>>()?;
        let mut buffer = vec![0; (self.bytes(runs) / 4) as usize];
        for (tensor, words) in self.record.tensors.iter().zip(found) {
            let (starts, places) = ((0..).step_by(self.record.words()), tensor.places());
            let places = starts.flat_map(|start: usize| places.iter().map(move |at| start + at));
            words.iter().zip(places).for_each(|(word, at)| buffer[at] = *word);
        }
        Ok(buffer)
    }
}

/// It is freed as soon as its last holder goes, where a browser would wait for garbage collection.
pub(crate) struct Buffer(pub(crate) wgpu::Buffer);

impl Drop for Buffer {
    fn drop(&mut self) {
        self.0.destroy();
    }
}

#[derive(Clone, Default)]
pub(crate) struct Buffers(pub(crate) IndexMap<&'static str, Rc<Buffer>>);

impl Buffers {
    /// Each of `others` is added, or takes the place of the one of its name.
    pub(crate) fn with(
        &self,
        others: impl IntoIterator<Item = (&'static str, Rc<Buffer>)>,
    ) -> Self {
        Self(self.0.clone().into_iter().chain(others).collect())
    }

    pub(crate) fn zeros_like(&self, gpu: &Gpu) -> Self {
        Self(self.0.iter().map(|(name, buffer)| (*name, gpu.buffer(buffer.0.size()))).collect())
    }
}

impl Index<&str> for Buffers {
    type Output = Rc<Buffer>;

    fn index(&self, name: &str) -> &Rc<Buffer> {
        self.0.get(name).unwrap_or_else(|| panic!("there is no buffer `{name}`"))
    }
}
