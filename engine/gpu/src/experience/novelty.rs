//! The counts of visits by which novelty terms pay. `environment/novelty.wgsl` says how they are read.

use rollick_core::limits::NOVELTY_CELLS;

use super::{Batch, Pass, Shape};
use crate::runtime::{Array, Gpu, Kernel, LOAD, Layout, MAX_GROUP, Type};

fn cells(shape: &Shape) -> u32 {
    shape.plan.experiment.novelties().count() as u32 * NOVELTY_CELLS
}

/// It is [run][novelty term][cell].
pub(super) fn array(shape: &Shape) -> Option<Array> {
    let visits = Layout::new("Visits").saved("count", Type::U32, "novelty.visits", &[]);
    let array = Array::of("visits", cells(shape), visits.field("fresh", Type::ATOMIC)).state();
    let help = "lower `seeds`, or have fewer novelty terms";
    (cells(shape) > 0).then(|| array.if_too_large("the counts of visits", help))
}

/// Adds the visits of the rollout that has just been played to the counts.
pub(super) fn count_visits(pass: &mut Pass) {
    if let cells @ 1.. = cells(&pass.shape) {
        let cost = 4.0 * LOAD * f64::from(cells / MAX_GROUP);
        pass.dispatch(Kernel::new("experience/add_visits").group(MAX_GROUP).cost(cost), 1);
    }
}

impl Batch {
    /// Clears a run's counts, which are of cells that mean something else from now on.
    pub(crate) fn forget_visits(&self, gpu: &Gpu, run: usize) {
        if let Some(array) = array(&self.shape) {
            let zeros = vec![0_u32; array.bytes(1) as usize / 4];
            gpu.write_at(&self.state[array.name], array.bytes(run as u32), &zeros);
        }
    }
}
