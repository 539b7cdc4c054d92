// A fresh order of a run's samples for the epoch `args.epoch`. One invocation owns one place.
#import experience/rollout/permute
#reads settings runs
#writes rollout

fn invoke(run: u32, group: vec2u, local: u32) {
    let place = group.x * GROUP + local;
    if place < SAMPLES && runs[run].status == TRAINING {
        rollout[run * SAMPLES + place].shuffled = permuted(run, place, SAMPLES);
    }
}
