// For each minibatch: the mean and deviation of the actor's advantages, and the mean of the reward's.
// One workgroup owns one minibatch. If that has several parts, they have been summed already.
#import learners/ppo/advantages
#writes advantage_moments

fn invoke(run: u32, group: vec2u, local: u32) {
    let at = moments_at(run, group.x);
    var sums = vec4f(0.0);
    if PARTS == 1u {
        sums = share_of_part(run, group.x, 0u, local);
    } else {
        for (var part = local; part < PARTS; part += GROUP) {
            sums += advantage_moments[at + MOMENTS_PARTS + part];
        }
    }
    let total = workgroup_sum(local, sums);
    if local == 0u {
        let count = dealt_to(group.x, SAMPLES);
        let pivot = pivot_of(run, group.x);
        let shifts = total.xz / f32(count);
        let variance = max(total.y - shifts.x * total.x, 0.0) / f32(count - 1u);
        advantage_moments[at] = vec4f(pivot + shifts.x, sqrt(variance), pivot + shifts.y, 0.0);
    }
}
