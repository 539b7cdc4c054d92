// One workgroup sums one part of a large minibatch's advantages. The x axis counts parts, and the y axis minibatches.
#import learners/ppo/advantages
#writes advantage_moments

fn invoke(run: u32, group: vec2u, local: u32) {
    let sums = workgroup_sum(local, share_of_part(run, group.y, group.x, local));
    if local == 0u {
        advantage_moments[moments_at(run, group.y) + MOMENTS_PARTS + group.x] = sums;
    }
}
