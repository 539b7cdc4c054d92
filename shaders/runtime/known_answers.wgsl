// Small versions of what training rests on, with answers that `known_answers.rs` knows. One workgroup
// runs, and its first invocation writes a vec4 of `results` for each. Inputs pass through `rolled`,
// so that the GPU does the work and not the compiler.
#import runtime/reduce
#writes results

var<storage> results: array<vec4f>;

fn invoke(run: u32, group: vec2u, local: u32) {
    let x = f32(local);
    let total = workgroup_sum(local, vec4f(1.0, x, x * x, f32(local % 3u)));
    if local != 0u {
        return;
    }
    let one = f32(rolled(1u));
    let ramp = one * vec4f(1.0, 2.0, 3.0, 4.0);
    let block = mat4x4f(ramp, ramp + 4.0, ramp + 8.0, ramp + 12.0);
    var places = array<vec4f, 2>();
    for (var at = 0u; at < rolled(8u); at++) {
        places[at / 4u] += f32(at * at) * vec4f(vec4u(at % 4u) == vec4u(0u, 1u, 2u, 3u));
    }
    let infinity = bitcast<f32>(rolled(0x7f800000u));
    // Under fast math a compiler may assume that arithmetic makes neither of these. They come of
    // different numbers, so that it cannot cancel one against the other.
    let huge = bitcast<vec2f>(vec2u(rolled(0x7e000000u), rolled(0x7e100000u)));
    let overflow = huge * huge.x;
    let not_a_number = overflow.x - overflow.y;

    results[0] = total;
    results[1] = vec4f(hash(vec4u(rolled(1u), 2u, 3u, 4u)) >> vec4u(24u));
    results[2] = transpose(block) * ramp;
    results[3] = places[1] - places[0];
    results[4] = vec4f(direction(2.0 * one), exp(one), log(3.0 * one));
    results[5] = squash(one * vec4f(-1e4, -0.5, 0.25, 1e4));
    results[6] = vec4f(vec4(is_finite(huge.x), is_finite(infinity), is_finite(overflow.x), all_finite(ramp * overflow.y)));
    let carried = fma(ramp, vec4f(not_a_number), ramp);
    results[7] = vec4f(vec4(is_finite(not_a_number), all_finite(carried), is_finite(dot(carried, ramp)), is_finite(sqrt(-one))));
}
