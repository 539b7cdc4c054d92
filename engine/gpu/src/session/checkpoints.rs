//! Copies of the state at past evaluations, thinned so that their memory stays flat.

use std::rc::Rc;

use rollick_core::Error;
use rollick_core::experiment::Rename;

use super::ledger::Ledger;
use crate::experience::Shape;
use crate::runtime::Buffers;

const MAX_CHECKPOINTS: u64 = 32;
const MAX_BYTES: u64 = 256 << 20;
/// The newest are never thinned, so that a host can still ask for what it was just told of.
const NEWEST: usize = 2;

/// It is taken after an update and before any edit of the next, unless it comes from a run file.
#[derive(Clone)]
pub(super) struct Checkpoint {
    pub(super) updates: u32,
    pub(super) edits_made: usize,
    pub(super) shape: Rc<Shape>,
    pub(super) state: Buffers,
    pub(super) ledger: Ledger,
    pub(super) is_regular: bool,
}

pub(super) struct Checkpoints {
    /// Oldest first.
    kept: Vec<Checkpoint>,
    capacity: usize,
}

impl Checkpoints {
    pub(super) fn new(shape: &Shape) -> Self {
        let capacity = (MAX_BYTES / shape.state_bytes()).clamp(NEWEST as u64 + 1, MAX_CHECKPOINTS);
        Self { kept: Vec::new(), capacity: capacity as usize }
    }

    pub(super) fn updates(&self) -> Vec<u32> {
        self.kept.iter().map(|checkpoint| checkpoint.updates).collect()
    }

    pub(super) fn get(&self, updates: u32) -> Result<&Checkpoint, Error> {
        let found = self.kept.iter().find(|checkpoint| checkpoint.updates == updates);
        found.ok_or_else(|| {
            Error::new(format!("the checkpoint at update {updates} is no longer kept"))
        })
    }

    pub(super) fn rename(&mut self, rename: &Rename) -> Result<(), Error> {
        self.kept.iter_mut().try_for_each(|checkpoint| {
            checkpoint.shape = checkpoint.shape.renamed(rename)?.into();
            checkpoint.ledger.rename(rename)
        })
    }

    pub(super) fn forget_after(&mut self, updates: u32) {
        self.kept.retain(|checkpoint| checkpoint.updates <= updates);
    }

    /// When full, drops the one that leaves the smallest gap. Gaps are measured on a square-root
    /// scale, since a young policy changes fastest. The untrained policy always stays.
    pub(super) fn add(&mut self, checkpoint: Checkpoint) {
        self.kept.push(checkpoint);
        if self.kept.len() > self.capacity {
            let age = |index: usize| f64::from(self.kept[index].updates).sqrt();
            let gap = |index: usize| age(index + 1) - age(index - 1);
            let least_missed =
                (1..self.kept.len() - NEWEST).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
            self.kept.remove(least_missed.unwrap_or(1));
        }
    }
}
