// Plays random actions, and records each reset as a frame of its own. One invocation owns one of
// `args.lanes` lanes. Lane i plays the episodes i, i + 1 and so on, so that most are begun both in a
// fresh lane and in a used one. No episode outlasts `args.max_steps` frames.
#import views/frame generated/signal_check
#reads settings runs weights
#writes lanes frames

fn invoke(run: u32, group: vec2u, local: u32) {
    let index = group.x * GROUP + local;
    if index >= args.lanes {
        return;
    }
    var lane = lanes[index];
    for (var now = args.first; now < args.first + args.count; now++) {
        let is_reset = lane.phase != PLAYING || lane.t >= args.max_steps;
        if is_reset {
            // No return is summed here, so its place counts the lane's episodes.
            let begun = lane.discounted_return;
            lane = begin_episode(run, key_for(settings[run].seed, FOR_VIEWING, index + u32(begun), 0u));
            lane.discounted_return = begun + 1.0;
        }
        var frame = Frame();
        // Some lanes hold each action for a while, and so stray further.
        let stream = stream_of(lane.key, ACTION_STREAM, lane.t >> (index % 6u));
        frame.action = to_env_units(random_action(stream, allowed_in(lane)));
        frame = played(run, &lane, frame, !is_reset);
        frame.value = first_bad_signal(measure_in_seat(lane.state, seat_of(lane), lane.params));
        frames[now * args.lanes + index] = frame;
    }
    lanes[index] = lane;
}

// Controls go a little beyond their bounds.
fn random_action(stream: Rng, choices: u32) -> Controls {
    var rng = stream;
    var action = uniform_action(choices, &rng);
    for (var block = 0u; !DISCRETE && block < ACTION_BLOCKS; block++) {
        action[block] *= 1.2;
    }
    return action;
}
