// How much more reward the first clip of each drawn pair has than the second.
// One invocation owns one of `args.count` places, for the network that y picks.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let place = at.x * GROUP + local;
    if place >= args.count {
        return;
    }
    let lead = lead_at(run, at.y, place);
    var sum = 0.0;
    for (var step = 0u; step < rolled(PAIR_STEPS); step++) {
        sum += scratch[lead + 1u + step].x;
    }
    scratch[lead] = vec4f(select(0.0, sum, on_hand(run) > 0u));
}
