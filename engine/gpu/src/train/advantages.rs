//! How much better each action turned out than the critic expected.

use crate::kernel::Kernel;
use crate::records::Args;
use crate::task::{Pass, chunks};

pub(crate) fn estimate(pass: &mut Pass) {
    let shape = pass.shape.clone();
    // The critic alone runs, so it has the rows of both networks.
    for (first, count) in chunks(0..shape.samples(), 8 * shape.chunk_rows()) {
        let invocations = count.div_ceil(4);
        pass.dispatch(Kernel::Values, invocations, Args { first, count, ..Args::default() });
    }
    pass.dispatch(Kernel::Advantages, shape.lanes(), Args::default());
}
