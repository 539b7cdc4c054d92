// Plays a range of steps of each variation of the plan. One invocation owns one variation.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let variation = at.x * GROUP + local;
    if variation >= args.total {
        return;
    }
    skip_untaught_reward(run);
    var lane = lanes[select(1u + variation, 0u, args.first == 0u)];
    if args.first == 0u {
        // All meet the same luck, and it is not the luck that the agent will have.
        lane.key = hash(lane.key + vec4u(lane.t + 1u));
    }
    for (var ahead = args.first; ahead < args.first + args.count; ahead++) {
        if lane.phase != PLAYING {
            break;
        }
        let judged = transition(run, &lane, to_env_units(likeliest(varied(run, variation, ahead))));
        lane.discounted_return += power_by_logarithm(settings[run].gamma, f32(ahead)) * judged.reward;
    }
    lanes[1u + variation] = lane;
}
