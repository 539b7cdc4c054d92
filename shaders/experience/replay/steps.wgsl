// The steps of the replay buffer, as a learner draws them.
#import experience/replay/buffer generated/replayed_terms
#reads settings runs replay

fn draw_replayed(run: u32, key: vec4u) -> u32 {
    return run * REPLAY_SIZE + key.x % stored_count(run);
}

fn replayed_observation(stored: u32, is_next: bool) -> Inputs {
    var raw = replay[stored].observation;
    if is_next {
        raw = replay[stored].next_observation;
    }
    return raw;
}
