// A scripted teacher answers the `args.count` candidates about which the ensemble disagrees most, as the
// answers from `args.first` on. One invocation owns one candidate.
#import experience/preferences/pairs
#reads settings clips
#writes runs pairs

fn invoke(run: u32, group: vec2u, local: u32) {
    let candidate = group.x * GROUP + local;
    if candidate >= CANDIDATES || runs[run].status != TRAINING {
        return;
    }
    // One loop works out every figure, its own first, so that all invocations compare the same bits.
    var own = 0.0;
    var rank = 0u;
    for (var turn = 0u; turn < CANDIDATES; turn++) {
        let other = (candidate + turn) % CANDIDATES;
        let theirs = disagreement(run, other);
        own = select(own, theirs, turn == 0u);
        rank += u32(theirs > own || (theirs == own && other < candidate));
    }
    if rank < args.count {
        answer(run, candidate, args.first + rank);
    }
    if candidate == 0u {
        runs[run].answers = args.first + args.count;
    }
}

fn clip_of(run: u32, candidate: u32, side: u32) -> u32 {
    return 2u * (run * CANDIDATES + candidate) + side;
}

fn clip_leads(run: u32, candidate: u32) -> vec4f {
    return clips[clip_of(run, candidate, 0u)].rewards - clips[clip_of(run, candidate, 1u)].rewards;
}

fn disagreement(run: u32, candidate: u32) -> f32 {
    let chances = preference(clip_leads(run, candidate)).xyz;
    let gaps = chances - chances.yzx;
    return dot(gaps, gaps);
}

fn answer(run: u32, candidate: u32, number: u32) {
    var rng = stream_of(key_for(settings[run].seed, FOR_TEACHING, number, 0u), NOISE_STREAM, 0u);
    let verdict = sign(clip_leads(run, candidate).w) * select(1.0, -1.0, random(&rng) < args.error_rate);
    let pair = run * ANSWERS + number;
    pairs[pair].label = 0.5 + 0.5 * verdict;
    for (var side = 0u; side < 2u; side++) {
        let clip = clip_of(run, candidate, side);
        pairs[pair].steps[side] = f32(clips[clip].steps);
        for (var block = 0u; block < clips[clip].steps * INPUT_BLOCKS; block++) {
            pairs[pair].inputs[side * CLIP_STEPS * INPUT_BLOCKS + block] = clips[clip].inputs[block];
        }
    }
}
