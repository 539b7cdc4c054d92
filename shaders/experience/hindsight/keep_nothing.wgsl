// Stands in for `keep.wgsl` without hindsight.

fn keep_for_hindsight(at: u32, lane: Lane) {}
