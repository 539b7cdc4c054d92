// Draws the environment without its agents, with ranged parameters at their midpoints, into
// `args.count` slots from `args.first`. One invocation does it all.
#import environment/transition
#reads settings
#writes shapes

fn invoke(run: u32, group: vec2u, local: u32) {
    pen = args.first + vec2u(0u, args.count);
    draw_world(episode_params(run, vec4u(0u), 0.0));
}
