// Plays random actions, and records each reset as a frame of its own. One invocation owns one of
// `args.total` lanes. Lane i plays the episodes i, i + 1 and so on, so that most are begun both in a
// fresh lane and in a used one. No episode outlasts `args.index` frames.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let index = at.x * GROUP + local;
    if index >= args.total {
        return;
    }
    var lane = lanes[index];
    for (var now = args.first; now < args.first + args.count; now++) {
        let is_reset = lane.phase != PLAYING || lane.t >= args.index;
        if is_reset {
            // No return is summed here, so its place counts the lane's episodes.
            let begun = lane.discounted_return;
            lane = begin_episode(at.z, key_for(settings[at.z].seed, FOR_VIEWING, index + u32(begun), 0u));
            lane.discounted_return = begun + 1.0;
        }
        var frame = Frame();
        // Some lanes hold each action for a while, and so stray further.
        frame.action = to_env_units(random_action(stream_of(lane.key, ACTION_STREAM, lane.t >> (index % 6u))));
        frame = played(at.z, &lane, frame, !is_reset);
        frame.value = first_bad_signal(measure(lane.state, lane.params));
        film[now * args.total + index] = frame;
    }
    lanes[index] = lane;
}

fn random_action(stream: Rng) -> Controls {
    var rng = stream;
    var action = Controls();
    for (var block = 0u; block < ACTION_BLOCKS; block++) {
        let drawn = random4(&rng);
        action[block] = select(2.4 * drawn - 1.2, floor(f32(OUTPUTS) * drawn), DISCRETE);
    }
    return action;
}
