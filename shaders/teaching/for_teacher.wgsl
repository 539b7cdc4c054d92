// Clips for a scripted teacher: on an evaluation's lanes, and into the learner's scratch.

fn wants_clips(run: u32) -> bool {
    return runs[run].status == TRAINING;
}

fn clip_lane(run: u32, index: u32) -> u32 {
    return run * EPISODES + index;
}

fn clip_at(run: u32, index: u32) -> u32 {
    return learner_scratch_at(run) + index * CLIP_BLOCKS;
}

fn keep_frame(index: u32, step: u32, lane: Lane) {}
