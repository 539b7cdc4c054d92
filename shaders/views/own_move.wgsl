// In a game of turns, records the position after a person's move and before any reply, as the second of `frames`.
// It leaves the lane as it was, for `play.wgsl` to take the whole step. One invocation owns that lane.
#import views/frame
#reads settings runs weights lanes script
#writes frames

var<storage> script: array<vec4f>;

fn invoke(run: u32, group: vec2u, local: u32) {
    var lane = lanes[0];
    if lane.phase != PLAYING {
        return;
    }
    refresh_params(run, &lane, 1.0);
    var frame = Frame();
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        frame.action[block] = script[STATE_BLOCKS + block];
    }
    if !MASKED || has_choice(allowed_in(lane), u32(frame.action[0].x)) {
        make_move(run, &lane, frame.action, lane.t + 1u);
        frames[1] = played(run, &lane, frame, false);
    }
}
