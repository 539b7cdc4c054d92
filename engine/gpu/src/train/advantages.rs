//! How much better each action turned out than the critic expected.

use crate::kernel::Kernel;
use crate::records::Args;
use crate::task::{Pass, chunks};

/// For each workgroup that holds the critic: enough to be worth loading it.
const RESIDENT_SAMPLES: u32 = 1024;

pub(crate) fn estimate(pass: &mut Pass) {
    let shape = pass.shape.clone();
    if shape.is_resident() {
        let args = Args { count: shape.samples(), total: RESIDENT_SAMPLES, ..Args::default() };
        pass.dispatch_groups(Kernel::Values, [args.count.div_ceil(args.total), 1], args);
    } else {
        // The critic alone runs, so it has the rows of both networks.
        for (first, count) in chunks(0..shape.samples(), 8 * shape.chunk_rows()) {
            let invocations = count.div_ceil(4);
            pass.dispatch(Kernel::Values, invocations, Args { first, count, ..Args::default() });
        }
    }
    pass.dispatch(Kernel::Advantages, shape.lanes(), Args::default());
}
