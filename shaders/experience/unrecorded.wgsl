// A learner that needs only returns keeps nothing of a step, since the lanes sum those.

fn record(run: u32, index: u32, now: u32, step: Experience, lane: ptr<function, Lane>) {}
