// What the reward language's operations mean. They give the same on every adapter: an operation
// that can be undefined has a `fault_` twin that says when, and is never given such arguments.

// Some adapters flush smaller numbers to zero, so all are made to treat them as zero.
const TINY = 1.1754944e-38;
// `exp` and `pow` level off at e^88, so that 1 / (1 + exp(1000)) is 0 and not an error.
const MAX_EXPONENT = 88.0;

// Keeps arithmetic on numbers out of the compiler, which would refuse an overflow.
fn literal(x: f32) -> f32 {
    return x;
}

fn first_fault(a: u32, b: u32) -> u32 {
    return select(a, b, a == 0u);
}

// A fault has its cause in the low 4 bits, its output in the next 6, and above those the number of the
// signal or observation that it names.
fn blame(output: u32, cause: u32) -> u32 {
    return select(cause | (output << 4u), 0u, cause == 0u);
}

fn naming(cause: u32, number: u32) -> u32 {
    return cause | (number << 10u);
}

// An infinite signal can be clamped or compared like any number.
fn fault_signal(x: f32, signal: u32) -> u32 {
    return select(0u, naming(BAD_SIGNAL, signal), is_nan(x));
}

// Sums and products make a NaN only of numbers that were too large.
fn fault_if_nan(x: f32) -> u32 {
    return select(0u, NOT_FINITE, is_nan(x));
}

fn fault_unless_finite(x: f32) -> u32 {
    return select(NOT_FINITE, 0u, is_finite(x));
}

fn fault_divide(x: f32, y: f32) -> u32 {
    return select(0u, BAD_DIVISION, abs(y) < TINY);
}

fn op_divide(x: f32, y: f32) -> f32 {
    let quotient = x / select(y, 1.0, abs(y) < TINY);
    // A GPU's division may be off by an ulp or two, which `floor` would make a whole unit.
    return select(quotient, round(quotient), round(quotient) * y == x);
}

fn fault_mod(x: f32, y: f32) -> u32 {
    return first_fault(fault_divide(x, y), fault_unless_finite(op_mod(x, y)));
}

fn op_mod(x: f32, y: f32) -> f32 {
    let rest = x - y * floor(op_divide(x, y));
    // Division may be off by an ulp, which would make mod(6, 3) come out as 3.
    let along = rest * sign(y);
    return rest + y * (f32(along < 0.0) - f32(along >= abs(y)));
}

fn fault_log(x: f32) -> u32 {
    return select(0u, BAD_LOG, x < TINY);
}

fn op_log(x: f32) -> f32 {
    return log(max(x, TINY));
}

fn fault_sqrt(x: f32) -> u32 {
    return select(0u, BAD_ROOT, x <= -TINY);
}

fn op_sqrt(x: f32) -> f32 {
    let root = sqrt(max(x, 0.0));
    return select(root, round(root), round(root) * round(root) == x);
}

fn op_exp(x: f32) -> f32 {
    return exp(min(x, MAX_EXPONENT));
}

fn fault_pow(x: f32, y: f32) -> u32 {
    let root_of_negative = x <= -TINY && floor(y) != y;
    return select(select(0u, BAD_POWER, root_of_negative), BAD_DIVISION, abs(x) < TINY && y < 0.0);
}

fn power_by_logarithm(size: f32, y: f32) -> f32 {
    return select(op_exp(y * op_log(size)), f32(y == 0.0), size < TINY);
}

// Whole powers are products, by repeated squaring, so they are exact where 32 bits can hold them.
fn op_pow(x: f32, y: f32) -> f32 {
    let bits = u32(min(abs(y), 127.0));
    var product = 1.0;
    var square = abs(x);
    for (var bit = 0u; bit < 7u; bit++) {
        product = select(product, product * square, ((bits >> bit) & 1u) == 1u);
        square *= square;
    }
    let is_product = (f32(bits) == abs(y) || abs(x) == 1.0) && is_finite(product) && product >= TINY;
    let other = select(power_by_logarithm(abs(x), y), op_sqrt(x), y == 0.5);
    let size = select(other, select(product, op_divide(1.0, product), y < 0.0), is_product);
    return select(size, size * parity_sign(floor(y)), x < 0.0);
}

fn op_tanh(x: f32) -> f32 {
    return squash(vec4f(x)).x;
}

fn fault_atan2(y: f32, x: f32) -> u32 {
    return select(NOT_FINITE, 0u, is_finite(x) || is_finite(y));
}

fn op_atan2(y: f32, x: f32) -> f32 {
    return polar_angle(vec2f(x, y));
}

// Each memory operator gives its value, and what to store. A reset stores without advancing.

fn op_prev(stored: f32, x: f32, starting: bool) -> vec2f {
    return vec2f(select(stored, x, starting), x);
}

fn op_once(stored: f32, c: f32, starting: bool) -> vec2f {
    return select(vec2f(c * (1.0 - stored), max(stored, c)), vec2f(0.0), starting);
}

fn op_ever(stored: f32, c: f32, starting: bool) -> vec2f {
    return vec2f(select(max(stored, c), 0.0, starting));
}

fn op_always(stored: f32, c: f32, starting: bool) -> vec2f {
    return vec2f(select(min(stored, c), 1.0, starting));
}

fn op_count(stored: f32, c: f32, starting: bool) -> vec2f {
    return vec2f(select(stored + c, 0.0, starting));
}

fn op_streak(stored: f32, c: f32, starting: bool) -> vec2f {
    return vec2f(select((stored + 1.0) * c, 0.0, starting));
}
