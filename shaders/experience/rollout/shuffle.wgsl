// A fresh order of a run's samples for the epoch `args.epoch`. One invocation owns one place.
#import experience/rollout/permute
#reads settings runs
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    let place = group.x * GROUP + local;
    if place < SAMPLES && runs[run].status == TRAINING {
        rollout[run * SAMPLES + place].shuffled = sample_for(run, place);
    }
}

// With memory, a lane's steps stay together. Lanes are alike, so it is enough to start from a random one, and
// that keeps neighbours in the buffer together.
fn sample_for(run: u32, place: u32) -> u32 {
    if MEMORY_BLOCKS > 0u {
        return place % HORIZON * LANES + (place / HORIZON + permuted(run, 0u, LANES)) % LANES;
    }
    return permuted(run, place, SAMPLES);
}
