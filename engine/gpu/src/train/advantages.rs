//! How much better each action turned out than was expected.

use crate::kernel::Kernel;
use crate::records::Args;
use crate::task::{Pass, chunks};

pub(crate) fn estimate(pass: &mut Pass) {
    let shape = pass.shape.clone();
    if shape.is_resident() {
        pass.dispatch_held(Kernel::Values, [shape.samples(), 1], Args::default());
    } else {
        // One network alone runs, so it has the rows of all.
        for (first, count) in chunks(0..shape.samples(), 4 * shape.stepped() * shape.chunk_rows()) {
            let invocations = count.div_ceil(4);
            pass.dispatch(Kernel::Values, invocations, Args { first, count, ..Args::default() });
        }
    }
    pass.dispatch(Kernel::Advantages, shape.lanes(), Args::default());
}
