// Sums the lanes' tallies into the run's metrics and running normalisers, and stops a run whose
// rollout met a fault. One workgroup owns one run.

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) local: u32) {
    let run = group.z + args.origin.z;
    let episodes = sum_lanes(run, local, EPISODES_TALLY);
    let steps = sum_lanes(run, local, STEPS_TALLY);
    if writes(run, local) && steps.w > 0.0 {
        runs[run].status = BAD_ROLLOUT;
    }
    if writes(run, local) {
        runs[run].updates = args.update + 1u;
        runs[run].episodes = episodes;
        runs[run].negative_steps = steps.z;
        runs[run].kept = u32(episodes.y);
        runs[run].replayed += u32(REPLAY_ROLLOUTS > 0u);
    }
    if NORMALIZE_RETURNS && writes(run, local) {
        let before = Moments(vec4f(runs[run].return_mean), vec4f(runs[run].return_variance));
        let after = merge(run, before, steps.xxxx, steps.yyyy);
        runs[run].return_mean = after.mean.x;
        runs[run].return_variance = after.variance.x;
    }
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        let offsets = sum_lanes(run, local, OFFSETS_TALLY + block);
        let squares = sum_lanes(run, local, SQUARES_TALLY + block);
        // A policy that was given at the start would not survive a change of what it sees.
        if NORMALIZE_OBSERVATIONS && FROM_SCRATCH && writes(run, local) {
            let before = Moments(weights[means_at(run) + block], weights[variances_at(run) + block]);
            let after = merge(run, before, offsets, squares);
            weights[means_at(run) + block] = after.mean;
            weights[variances_at(run) + block] = after.variance;
        }
    }
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        let sums = sum_lanes(run, local, TERM_SUMS_TALLY + block);
        let sizes = sum_lanes(run, local, TERM_SIZES_TALLY + block);
        if writes(run, local) {
            runs[run].term_sums[block] = sums;
            runs[run].term_sizes[block] = sizes;
        }
    }
}

fn writes(run: u32, local: u32) -> bool {
    return local == 0u && runs[run].status == TRAINING;
}

fn sum_lanes(run: u32, local: u32, block: u32) -> vec4f {
    var sum = vec4f(0.0);
    for (var lane = local; lane < rolled(LANES); lane += GROUP) {
        sum += scratch[(run * LANES + lane) * TALLY_BLOCKS + block];
    }
    return workgroup_sum(local, sum);
}

struct Moments {
    mean: vec4f,
    variance: vec4f,
}

// Takes in a rollout's sums of offsets from the old mean. Every rollout counts the same.
fn merge(run: u32, before: Moments, offsets: vec4f, squares: vec4f) -> Moments {
    if !all_finite(squares) {
        runs[run].status = DIVERGED;
        return before;
    }
    let share = 1.0 / f32(args.update + 1u);
    let samples = select(f32(HORIZON * LANES), runs[run].episodes.y, EPISODIC);
    let shift = share * offsets / samples;
    let about_old_mean = (1.0 - share) * before.variance + share * squares / samples;
    return Moments(before.mean + shift, max(about_old_mean - shift * shift, vec4f(0.0)));
}
