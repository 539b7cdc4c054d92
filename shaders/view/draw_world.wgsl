// Draws the environment without its agents, with ranged parameters at their midpoints, into
// `args.count` slots from `args.first`. One invocation does it all.

@compute @workgroup_size(1)
fn main() {
    pen = args.first + vec2u(0u, args.count);
    draw_world(episode_params(args.origin.z, vec4u(0u), 0.0));
}
