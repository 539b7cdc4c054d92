// Draws `args.count` recorded frames. One invocation owns one frame. Of each step's `args.lanes`
// lanes, the first `args.focused` are drawn in full. `shapes` is [step][lane][slot], and starts as zeros.
#import views/frame
#reads settings frames
#writes shapes

fn invoke(run: u32, group: vec2u, local: u32) {
    let frame = group.x * GROUP + local;
    if frame >= args.count || frames[frame].played == 0u {
        return;
    }
    let lane = frame % args.lanes;
    let focus = lane < args.focused;
    let first = frame / args.lanes * slots_before(args.lanes) + slots_before(lane);
    pen = vec2u(first, first + select(CROWD_SHAPES, FOCUS_SHAPES, focus));
    is_training = frames[frame].is_training != 0u;
    draw_in_seat(frames[frame].state, frames[frame].seat, frames[frame].params, focus);
}

fn slots_before(lane: u32) -> u32 {
    return lane * CROWD_SHAPES + min(lane, args.focused) * (FOCUS_SHAPES - CROWD_SHAPES);
}
