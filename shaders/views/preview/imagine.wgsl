// Plays a range of steps of each variation of the plan. One invocation owns one variation.
#import environment/transition experience/policy views/preview/plan
#reads settings runs weights plan
#writes lanes

fn invoke(run: u32, group: vec2u, local: u32) {
    let variation = group.x * GROUP + local;
    if variation >= args.variations {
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
        let action = likeliest(masked(varied(run, variation, ahead), allowed_in(lane)));
        let feedback = transition(run, &lane, to_env_units(action));
        lane.discounted_return += power_by_logarithm(settings[run].gamma, f32(ahead)) * feedback.reward;
    }
    lanes[1u + variation] = lane;
}
