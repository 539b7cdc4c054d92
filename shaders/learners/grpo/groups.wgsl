// Compares the returns within each group, and numbers the samples that are kept.
// One workgroup owns one run, and one invocation a stretch of its groups.
//
// `measures` counts the groups whose returns are equal, the episodes that pass, the groups in which one
// does, and the episodes that are kept.
#import runtime/reduce learners/grpo/advantage
#reads settings lanes
#writes runs compared

const GROUPS = LANES / GROUP_SIZE;
const STRETCH = (GROUPS + GROUP - 1u) / GROUP;

var<workgroup> kept_steps: array<u32, GROUP>;

fn invoke(run: u32, group: vec2u, local: u32) {
    let first = min(local * STRETCH, GROUPS) * GROUP_SIZE;
    let end = min((local + 1u) * STRETCH, GROUPS) * GROUP_SIZE;
    var counts = vec4f(0.0);
    for (var lane = first; lane < end; lane += GROUP_SIZE) {
        counts += compare(run, lane);
    }
    var steps = 0u;
    for (var lane = first; lane < end; lane++) {
        steps += compared[run * LANES + lane].steps;
    }
    kept_steps[local] = steps;
    let totals = workgroup_sum(local, counts);

    var number = 0u;
    for (var earlier = 0u; earlier < local; earlier++) {
        number += kept_steps[earlier];
    }
    for (var lane = first; lane < end; lane++) {
        compared[run * LANES + lane].first = number;
        number += compared[run * LANES + lane].steps;
    }
    if local == GROUP - 1u {
        runs[run].kept = number;
        runs[run].measures = totals;
    }
}

// Returns what the group that starts at `first` adds to `measures`.
fn compare(run: u32, first: u32) -> vec4f {
    let size = f32(GROUP_SIZE);
    // About the first return, so that equal ones give exactly zero.
    let pivot = lanes[run * LANES + first].discounted_return;
    var sum = 0.0;
    var passes = 0.0;
    var largest = 0.0;
    for (var lane = first; lane < first + rolled(GROUP_SIZE); lane++) {
        sum += lanes[run * LANES + lane].discounted_return - pivot;
        largest = max(largest, lanes[run * LANES + lane].return_size);
        passes += f32(lanes[run * LANES + lane].score >= settings[run].pass_score);
    }
    var squares = 0.0;
    for (var lane = first; lane < first + rolled(GROUP_SIZE); lane++) {
        let offset = lanes[run * LANES + lane].discounted_return - pivot - sum / size;
        squares += offset * offset;
    }
    let is_equal = are_equal(size, squares, max(abs(pivot), largest));
    let is_kept = !is_equal || settings[run].drops_equal_groups == 0u;

    var scale = 0.0;
    if !is_equal {
        scale = advantage_scale(run, size, squares);
    }
    for (var lane = first; lane < first + rolled(GROUP_SIZE); lane++) {
        compared[run * LANES + lane].advantage = scale * (lanes[run * LANES + lane].discounted_return - pivot - sum / size);
        compared[run * LANES + lane].steps = select(0u, lanes[run * LANES + lane].t, is_kept);
    }
    return vec4f(f32(is_equal), passes, f32(passes > 0.0), f32(is_kept) * size);
}
