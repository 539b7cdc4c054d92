// Members come in pairs: the even one adds the pair's noise to the weights, and the odd one takes it
// away. The noise is never stored, since its counters give it again.

fn pair_noise(run: u32, pair: u32, slot: u32) -> vec4f {
    var rng = stream_of(key_for(settings[run].seed, FOR_MEMBERS, pair, args.update), 0u, slot);
    return random_normal4(&rng);
}
