// Only returns count, and the lanes keep those.

fn record(run: u32, index: u32, now: u32, step: Experience, lane: ptr<function, Lane>) {}
