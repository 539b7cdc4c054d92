// Clips for a person: of one run, on buffers of their own, and filmed.

fn wants_clips(run: u32) -> bool {
    return true;
}

fn clip_lane(run: u32, index: u32) -> u32 {
    return index;
}

fn clip_at(run: u32, index: u32) -> u32 {
    return index * CLIP_BLOCKS;
}

fn keep_frame(index: u32, step: u32, lane: Lane) {
    let frame = step * args.total + index;
    film[frame].played = 1u;
    film[frame].state = lane.state;
    film[frame].params = lane.params;
}
