// A fresh order of a run's samples for the epoch `args.index`. One invocation owns one place.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let place = at.x * GROUP + local;
    if place < SAMPLES && runs[run].status == TRAINING {
        rollout[run * SAMPLES + place].shuffled = permuted(run, place, SAMPLES);
    }
}
