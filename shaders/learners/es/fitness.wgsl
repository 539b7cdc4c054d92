// Each member's mean return. One invocation owns one member.
// The learner's scratch is [each member's fitness, each member's centred rank].

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let member = at.x * GROUP + local;
    if member >= MEMBERS {
        return;
    }
    var sum = 0.0;
    for (var lane = 0u; lane < rolled(GROUP_SIZE); lane++) {
        sum += lanes[run * LANES + member * GROUP_SIZE + lane].discounted_return;
    }
    scratch[learner_scratch_at(run) + member] = vec4f(sum / f32(GROUP_SIZE));
}
