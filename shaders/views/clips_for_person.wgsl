// Clips for a person, which are of one run, have buffers of their own, and are recorded.
#import views/frame
#writes frames

fn wants_clips(run: u32) -> bool {
    return true;
}

fn clip_run(run: u32) -> u32 {
    return 0u;
}

fn keep_frame(index: u32, step: u32, lane: Lane) {
    let frame = step * args.clips + index;
    frames[frame].played = 1u;
    frames[frame].state = lane.state;
    frames[frame].params = lane.params;
}
