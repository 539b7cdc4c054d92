// How a return stands against those of its group.
#import experience/rounding

// What a return's lead over its group's mean is multiplied by. `squares` is the sum of the squares of all `size` leads.
fn advantage_scale(run: u32, size: f32, squares: f32) -> f32 {
    var scale = settings[run].reward_scale;
    if settings[run].divides_by_std != 0u {
        scale = inverseSqrt(squares / (size - 1.0));
    }
    return scale * select(1.0, size / (size - 1.0), settings[run].leaves_one_out != 0u);
}

// `largest` is the size of what went into the returns.
fn are_equal(size: f32, squares: f32, largest: f32) -> bool {
    return sqrt(squares / size) <= RETURN_ROUNDING * largest;
}
