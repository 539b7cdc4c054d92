//! The twin of `random.wgsl`, for tests that must know what the GPU drew.

use std::f64::consts::TAU;

pub(crate) const FOR_REPLAY: u32 = 6;
pub(crate) const ACTION_STREAM: u32 = 4;

fn stir([x, y, z, w]: [u32; 4]) -> [u32; 4] {
    let x = x.wrapping_add(y.wrapping_mul(w));
    let y = y.wrapping_add(z.wrapping_mul(x));
    let z = z.wrapping_add(x.wrapping_mul(y));
    [x, y, z, w.wrapping_add(y.wrapping_mul(z))]
}

pub(crate) fn hash(input: [u32; 4]) -> [u32; 4] {
    let mixed = stir(input.map(|word| word.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)));
    stir(mixed.map(|word| word ^ (word >> 16)))
}

/// The first `count` standard normal numbers of a key's stream at the step `t`.
pub(crate) fn normals([x, y, z, w]: [u32; 4], stream: u32, t: u32, count: usize) -> Vec<f64> {
    let four = |draw: u32| {
        let counter = [x, y.wrapping_add(stream), z.wrapping_add(t), w.wrapping_add(draw)];
        let uniform = hash(counter).map(|word| f64::from(word >> 8) / f64::from(1 << 24));
        [0, 1].into_iter().flat_map(move |pair| {
            let (radius, angle) =
                ((-2.0 * (1.0 - uniform[pair]).ln()).sqrt(), TAU * uniform[2 + pair]);
            [radius * angle.cos(), radius * angle.sin()]
        })
    };
    (1..).flat_map(four).take(count).collect()
}
