// Clips for a scripted teacher, which borrow the lanes of evaluation.

fn wants_clips(run: u32) -> bool {
    return runs[run].status == TRAINING;
}

fn clip_run(run: u32) -> u32 {
    return run;
}

fn keep_frame(index: u32, step: u32, lane: Lane) {}
