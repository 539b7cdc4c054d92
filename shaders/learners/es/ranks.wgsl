// Each member's rank by fitness, from -0.5 to 0.5. Equals share theirs, so they pull nowhere.
// One invocation owns one member. `measures.x` gets the deviation of the fitnesses.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let member = at.x * GROUP + local;
    if member >= MEMBERS {
        return;
    }
    let own = scratch[learner_scratch_at(run) + member].xy;
    var sums = vec3f(0.0);
    for (var other = 0u; other < rolled(MEMBERS); other++) {
        let theirs = scratch[learner_scratch_at(run) + other].xy;
        let lead = own.x - theirs.x;
        let is_equal = abs(lead) <= RETURN_ROUNDING * max(own.y, theirs.y);
        sums += vec3f(select(sign(lead), 0.0, is_equal), lead, lead * lead);
    }
    scratch[learner_scratch_at(run) + MEMBERS + member] = vec4f(0.5 * sums.x / f32(MEMBERS - 1u));
    if member == 0u {
        let means = sums.yz / f32(MEMBERS);
        runs[run].measures.x = sqrt(max(means.y - means.x * means.x, 0.0));
    }
}
