// What the reward language's operations mean. They give the same on every adapter: an operation
// that can be undefined has a `fault_` twin that says when, and is never given such arguments.

// In the order of `CAUSES` in `judge.rs`. A fault is its output's number times 8, plus its cause.
const NOT_FINITE = 1u;
const BAD_DIVISION = 2u;
const BAD_LOG = 3u;
const BAD_ROOT = 4u;
const BAD_POWER = 5u;
const BAD_STATE = 6u;
const BAD_TOTAL = 7u;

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

fn blame(output: u32, cause: u32) -> u32 {
    return select(8u * output + cause, 0u, cause == 0u);
}

fn fault_unless_finite(x: f32) -> u32 {
    return select(NOT_FINITE, 0u, is_finite(x));
}

fn fault_divide(x: f32, y: f32) -> u32 {
    return select(0u, BAD_DIVISION, abs(y) < TINY);
}

fn op_divide(x: f32, y: f32) -> f32 {
    return x / select(y, 1.0, abs(y) < TINY);
}

fn fault_mod(x: f32, y: f32) -> u32 {
    return fault_divide(x, y);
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
    return sqrt(max(x, 0.0));
}

fn op_exp(x: f32) -> f32 {
    return exp(min(x, MAX_EXPONENT));
}

fn fault_pow(x: f32, y: f32) -> u32 {
    let root_of_negative = x <= -TINY && floor(y) != y;
    return select(select(0u, BAD_POWER, root_of_negative), BAD_DIVISION, abs(x) < TINY && y < 0.0);
}

fn op_pow(x: f32, y: f32) -> f32 {
    let size = select(op_exp(y * op_log(abs(x))), f32(y == 0.0), abs(x) < TINY);
    return select(size, size * parity_sign(floor(y)), x < 0.0);
}

fn op_tanh(x: f32) -> f32 {
    return squash(vec4f(x)).x;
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
