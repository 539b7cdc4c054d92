// Sums the lanes' tallies into the run's metrics and running normalisers, and stops a run whose
// rollout met a fault. One workgroup owns one run.
#import runtime/reduce nn/weights nn/annealing
#reads settings tallies
#writes runs weights

// For this many updates after an edit of the environment, an observation's normaliser starts afresh if its
// variance is wrong by this factor. Less is left to the running mean, since a trained policy sees a narrower
// range than it once did, and would not survive a sudden change of scale.
const WATCHED_UPDATES = 8u;
const OTHER_SCALE = 100.0;

fn invoke(run: u32, group: vec2u, local: u32) {
    let ended = sum_lanes(run, local, TALLY_EPISODES);
    let steps = sum_lanes(run, local, TALLY_STEPS);
    if writes(run, local) && steps.z > 0.0 {
        runs[run].status = BAD_ROLLOUT;
    }
    if writes(run, local) {
        runs[run].updates = args.update + 1u;
        runs[run].episodes = ended;
        runs[run].negative_steps = steps.y;
        runs[run].kept = u32(ended.y);
        runs[run].replayed += u32(REPLAY_ROLLOUTS > 0u);
    }
    var replayed_size = 0.0;
    for (var block = 0u; block < TERM_BLOCKS; block++) {
        let sums = sum_lanes(run, local, TALLY_TERM_SUMS + block);
        let sizes = sum_lanes(run, local, TALLY_TERM_SIZES + block);
        if writes(run, local) {
            runs[run].term_sums[block] = sums;
            runs[run].term_sizes[block] = sizes;
        }
        if REPLAY_ROLLOUTS > 0u && writes(run, local) {
            let most = max(f32(runs[run].replayed > 1u) * runs[run].replayed_sizes[block], sizes / steps.x);
            runs[run].replayed_sizes[block] = most;
            replayed_size += dot(abs(settings[run].term_weights[block]), most);
        }
    }

    let returns = rollout_moments(run, local, INPUT_BLOCKS, steps.x);
    if NORMALIZE_RETURNS && writes(run, local) {
        let since = min(settings[run].restarted_at, args.update);
        let before = Moments(vec4f(runs[run].return_mean), vec4f(runs[run].return_variance));
        let after = merge(run, before, returns, args.update - since);
        // After an edit the replay buffer may hold rare rewards that no later rollout has met.
        let least = f32(since > 0u) * replayed_size;
        runs[run].return_mean = after.mean.x;
        runs[run].return_variance = max(after.variance.x, least * least);
    }
    // A policy that was given at the start, or learned from a log, or that has stopped learning, would not survive a change of what it sees.
    let adapts = NORMALIZE_OBSERVATIONS && ADAPTS_NORMALISER && settings[run].learning_rate * annealed(run) > 0.0;
    for (var block = 0u; block < INPUT_BLOCKS; block++) {
        let seen = rollout_moments(run, local, block, steps.x);
        if adapts && writes(run, local) {
            let before = Moments(weights[means_at(run) + block], weights[variances_at(run) + block]);
            let after = merge(run, before, seen, args.update);
            let afresh = is_outdated(run, before, seen);
            weights[means_at(run) + block] = select(after.mean, seen.mean, afresh);
            weights[variances_at(run) + block] = select(after.variance, seen.variance, afresh);
        }
    }
}

fn is_outdated(run: u32, before: Moments, seen: Moments) -> vec4<bool> {
    let since = settings[run].world_edited_at;
    let is_watched = since > 0u && args.update - since < WATCHED_UPDATES && all_finite(seen.variance);
    let shift = seen.mean - before.mean;
    let is_narrower = OTHER_SCALE * seen.variance < before.variance;
    let is_wider = seen.variance + shift * shift > OTHER_SCALE * before.variance;
    return vec4(is_watched) & (seen.variance > vec4f(0.0)) & (is_narrower | is_wider);
}

fn writes(run: u32, local: u32) -> bool {
    return local == 0u && runs[run].status == TRAINING;
}

fn tallied(run: u32, lane: u32, block: u32) -> vec4f {
    return tallies[(run * LANES + lane) * TALLY_SIZE + block];
}

fn sum_lanes(run: u32, local: u32, block: u32) -> vec4f {
    var sum = vec4f(0.0);
    for (var lane = local; lane < rolled(TALLIED); lane += GROUP) {
        sum += tallied(run, lane, block);
    }
    return workgroup_sum(local, sum);
}

struct Moments {
    mean: vec4f,
    variance: vec4f,
}

// Each lane's sums are moved from its own pivot to the first lane's.
fn rollout_moments(run: u32, local: u32, block: u32, steps: f32) -> Moments {
    let pivot = tallied(run, 0u, TALLY_PIVOTS + block);
    var offsets = vec4f(0.0);
    var squares = vec4f(0.0);
    for (var lane = local; lane < rolled(TALLIED); lane += GROUP) {
        let shift = tallied(run, lane, TALLY_PIVOTS + block) - pivot;
        let own = tallied(run, lane, TALLY_OFFSETS + block);
        let moved = own + tallied(run, lane, TALLY_STEPS).x * shift;
        offsets += moved;
        squares += tallied(run, lane, TALLY_SQUARES + block) + shift * (own + moved);
    }
    let mean = workgroup_sum(local, offsets) / steps;
    return Moments(pivot + mean, workgroup_sum(local, squares) / steps - mean * mean);
}

// `before` is of `count` rollouts, and every rollout counts the same.
fn merge(run: u32, before: Moments, latest: Moments, count: u32) -> Moments {
    if !all_finite(latest.variance) {
        runs[run].status = DIVERGED;
        return before;
    }
    let variance = max(latest.variance, vec4f(0.0));
    if count == 0u {
        return Moments(latest.mean, variance);
    }
    let share = 1.0 / f32(count + 1u);
    let shift = latest.mean - before.mean;
    return Moments(before.mean + share * shift, mix(before.variance + share * shift * shift, variance, share));
}
