// Draws `args.count` recorded frames. One invocation owns one frame. Of each step's `args.total`
// lanes, the first `args.index` are drawn in full. `shapes` is [step][lane][slot], and starts as zeros.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let frame = (group.x + args.origin.x) * GROUP + local;
    if frame >= args.count || film[frame].played == 0u {
        return;
    }
    let lane = frame % args.total;
    let focus = lane < args.index;
    let first = frame / args.total * slots_before(args.total) + slots_before(lane);
    pen = vec2u(first, first + select(CROWD_SHAPES, FOCUS_SHAPES, focus));
    draw_agent(film[frame].state, film[frame].params, focus);
}

fn slots_before(lane: u32) -> u32 {
    return lane * CROWD_SHAPES + min(lane, args.index) * (FOCUS_SHAPES - CROWD_SHAPES);
}
