// LayerNorm between a hidden layer's sums and its activation, a unit at a time, for an invocation's samples.
#import nn/banded/units

// Sums are taken about the first unit, so that a small variance is not lost beside a large mean.
struct Moments {
    pivot: Unit,
    offsets: Unit,
    squares: Unit,
}

struct Spread {
    mean: Unit,
    // The inverse of the deviation.
    shrink: Unit,
}

fn with_unit(moments: Moments, unit: u32, sum: Unit) -> Moments {
    var pivot = moments.pivot;
    if unit == 0u {
        pivot = sum;
    }
    let offset = sum - pivot;
    return Moments(pivot, moments.offsets + offset, moments.squares + times(offset, offset));
}

fn spread_of(moments: Moments, width: f32) -> Spread {
    let offset = moments.offsets * (1.0 / width);
    let variance = moments.squares * (1.0 / width) - times(offset, offset);
    let low = inverseSqrt(max(variance[0], vec4f(0.0)) + NORM_EPSILON);
    let high = inverseSqrt(max(variance[1], vec4f(0.0)) + NORM_EPSILON);
    return Spread(moments.pivot + offset, Unit(low, high));
}

fn normalized(sum: Unit, spread: Spread) -> Unit {
    return times(sum - spread.mean, spread.shrink);
}
