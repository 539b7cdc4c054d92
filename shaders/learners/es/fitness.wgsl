// Each member's mean return, and the mean size of what went into it. One invocation owns one member.
// The learner's scratch is [each member's fitness, each member's centred rank].

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let member = at.x * GROUP + local;
    if member >= MEMBERS {
        return;
    }
    var sum = vec2f(0.0);
    for (var lane = 0u; lane < rolled(GROUP_SIZE); lane++) {
        let at = run * LANES + member * GROUP_SIZE + lane;
        sum += vec2f(lanes[at].discounted_return, lanes[at].return_size);
    }
    scratch[learner_scratch_at(run) + member] = sum.xyxy / f32(GROUP_SIZE);
}
