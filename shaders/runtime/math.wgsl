// Functions whose built-in versions differ too much between adapters.

const PI = 3.14159265358979;
const TAU = 6.28318530717959;
const HALF_LOG_TAU = 0.918938533204673;

// A loop bound that the compiler cannot see, so that it leaves the loop rolled. A software adapter
// takes milliseconds to compile each load or store whose address differs between invocations.
fn rolled(count: u32) -> u32 {
    return count + args.zero;
}

// Tests the bits, since compilers may assume that `x != x` is false. Metal's fast math also assumes
// that arithmetic gives finite numbers, so the bits pass through a zero that it cannot see.
fn is_finite(x: f32) -> bool {
    return ((bitcast<u32>(x) ^ args.zero) & 0x7f800000u) != 0x7f800000u;
}

fn all_finite(x: vec4f) -> bool {
    return all(((bitcast<vec4u>(x) ^ vec4u(args.zero)) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
}

fn is_nan(x: f32) -> bool {
    return ((bitcast<u32>(x) ^ args.zero) & 0x7fffffffu) > 0x7f800000u;
}

// The same number, which a compiler cannot regroup with the arithmetic around it.
fn opaque(x: vec4f) -> vec4f {
    return bitcast<vec4f>(bitcast<vec4u>(x) ^ vec4u(args.zero));
}

struct Compensated {
    sum: vec4f,
    // What rounding has added to the sum, which the next addition takes away again.
    error: vec4f,
}

// Kahan's summation, which keeps the many small numbers that follow a large one.
fn add_compensated(sum: vec4f, error: vec4f, x: vec4f) -> Compensated {
    let corrected = opaque(x - error);
    let next = opaque(sum + corrected);
    return Compensated(next, opaque(next - sum) - corrected);
}

// `angle - half_turns * pi`, with pi in three parts so that the first two products are exact.
fn less_half_turns(angle: f32, half_turns: f32) -> f32 {
    let coarse = fma(half_turns, -3.140625, angle);
    return fma(half_turns, -1.509957990978376e-7, fma(half_turns, -9.67502593994140625e-4, coarse));
}

// The sine of `angle - half_turns * pi`, by its Taylor series, which holds within a quarter turn.
fn reduced_sine(angle: f32, half_turns: f32) -> f32 {
    let x = clamp(less_half_turns(angle, half_turns), -1.6, 1.6);
    let square = x * x;
    var sum = fma(square, -1.0 / 39916800.0, 1.0 / 362880.0);
    sum = fma(square, sum, -1.0 / 5040.0);
    sum = fma(square, sum, 1.0 / 120.0);
    sum = fma(square, sum, -1.0 / 6.0);
    return clamp(fma(x * square, sum, x), -1.0, 1.0);
}

// -1 to the power of a whole number.
fn parity_sign(whole: f32) -> f32 {
    return 1.0 - 4.0 * fract(0.5 * whole);
}

// Good to 2e-7. WGSL promises only 5e-4 for `sin` and `cos`, and some adapters give no more.
fn sine(angle: f32) -> f32 {
    let half_turns = floor(angle / PI + 0.5);
    return parity_sign(half_turns) * reduced_sine(angle, half_turns);
}

fn cosine(angle: f32) -> f32 {
    let half_turns = floor(angle / PI);
    return -parity_sign(half_turns) * reduced_sine(angle, half_turns + 0.5);
}

// The same angle, from -pi up to pi.
fn wrap_angle(angle: f32) -> f32 {
    return less_half_turns(angle, 2.0 * floor((angle + PI) / TAU));
}

fn direction(angle: f32) -> vec2f {
    return vec2f(cosine(angle), sine(angle));
}

// 0 at the origin. `atan2` is undefined on the axes, and tells the two zeros apart.
fn polar_angle(v: vec2f) -> f32 {
    let size = abs(v);
    let octant = atan(min(size.x, size.y) / max(max(size.x, size.y), 1.1754944e-38));
    let quadrant = select(octant, 0.5 * PI - octant, size.y > size.x);
    let half = select(quadrant, PI - quadrant, v.x < 0.0);
    return select(half, -half, v.y < 0.0);
}

fn rotate(v: vec2f, angle: f32) -> vec2f {
    let turn = direction(angle);
    return vec2f(turn.x * v.x - turn.y * v.y, turn.y * v.x + turn.x * v.y);
}

// The built-in `tanh` gives NaN for large inputs on some adapters.
fn squash(x: vec4f) -> vec4f {
    let grown = exp2(2.8853900817779268 * clamp(x, vec4f(-10.0), vec4f(10.0)));
    return (grown - 1.0) / (grown + 1.0);
}
