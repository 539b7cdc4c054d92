// A scripted teacher answers the `args.count` candidates about which the ensemble disagrees most, as the
// answers from `args.first` on. `args.numbers.x` is its error rate. One invocation owns one of the
// `args.total` candidates.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let at = group + args.origin;
    let run = at.z;
    let candidate = at.x * GROUP + local;
    if candidate >= args.total || runs[run].status != TRAINING {
        return;
    }
    // One loop works out every figure, its own first, so that all invocations compare the same bits.
    var own = 0.0;
    var rank = 0u;
    for (var turn = 0u; turn < args.total; turn++) {
        let other = (candidate + turn) % args.total;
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
    return learner_scratch_at(run) + (2u * candidate + side) * CLIP_BLOCKS;
}

fn leads(run: u32, candidate: u32) -> vec4f {
    return scratch[clip_of(run, candidate, 0u)] - scratch[clip_of(run, candidate, 1u)];
}

// As `viewer/pair.rs` has it.
fn disagreement(run: u32, candidate: u32) -> f32 {
    let chances = preference(leads(run, candidate)).xyz;
    let gaps = chances - chances.yzx;
    return dot(gaps, gaps);
}

fn answer(run: u32, candidate: u32, number: u32) {
    var rng = stream_of(key_for(settings[run].seed, FOR_TEACHING, number, 0u), NOISE_STREAM, 0u);
    let verdict = sign(leads(run, candidate).w) * select(1.0, -1.0, random(&rng) < args.numbers.x);
    let pair = pair_at(run, number);
    var header = vec4f(0.5 + 0.5 * verdict, 0.0, 0.0, 0.0);
    for (var side = 0u; side < 2u; side++) {
        let clip = clip_of(run, candidate, side);
        header[1u + side] = scratch[clip + 1u].x;
        for (var block = 0u; block < u32(header[1u + side]) * INPUT_BLOCKS; block++) {
            pairs[step_at(pair, side * CLIP_STEPS) + block] = scratch[clip + 2u + block];
        }
    }
    pairs[pair] = header;
}
