// Exchanges and sums within a subgroup. Every invocation must call them, and a sum has the same bits in each.

// The value of the invocation whose place differs by the bit `distance`, which must be a constant.
fn across(value: f32, distance: u32) -> f32 {
    if STRIPE == 8u {
        return subgroupShuffleXor(value, distance);
    }
    // Lavapipe would run a loop for a wider shuffle, but it makes one instruction of these broadcasts.
    var found = 0.0;
    for (var place = 0u; place < STRIPE; place++) {
        found = select(found, subgroupShuffle(value, place ^ distance), is_place[place]);
    }
    return found;
}

// The sum over the invocations whose places differ by a multiple of four.
fn sum_of_fours(value: f32) -> f32 {
    let half = value + across(value, 4u);
    if STRIPE == 8u {
        return half;
    }
    return half + across(half, 8u);
}

fn stripe_total(value: f32) -> f32 {
    let pair = value + across(value, 1u);
    return sum_of_fours(pair + across(pair, 2u));
}

// Sums `low` over two invocations at this distance in the low one, and `high` in the high one.
fn folded(low: f32, high: f32, distance: u32) -> f32 {
    let is_high = (stripe_place & distance) != 0u;
    return select(low, high, is_high) + across(select(high, low, is_high), distance);
}

fn stripe_sum(value: vec4f) -> vec4f {
    let own = sum_of_fours(folded(folded(value.x, value.y, 1u), folded(value.z, value.w, 1u), 2u));
    return vec4f(subgroupBroadcast(own, 0u), subgroupBroadcast(own, 1u), subgroupBroadcast(own, 2u), subgroupBroadcast(own, 3u));
}

// Of two invocations at this distance, the low one's `high` and the high one's `low` change places.
fn swapped(low: f32, high: f32, distance: u32) -> vec2f {
    let is_high = (stripe_place & distance) != 0u;
    let theirs = across(select(high, low, is_high), distance);
    return vec2f(select(low, theirs, is_high), select(theirs, high, is_high));
}

// Four neighbouring invocations have the columns of a block, and get its rows.
fn transposed(column: vec4f) -> vec4f {
    let pairs = vec4f(swapped(column.x, column.y, 1u), swapped(column.z, column.w, 1u));
    return vec4f(swapped(pairs.x, pairs.z, 2u), swapped(pairs.y, pairs.w, 2u)).xzyw;
}
