//! Colours that Rust picks.

use colorous::Color;
use rollick_core::scene::{CATEGORIES, Theme};

/// A term keeps one colour everywhere, by its place in the reward.
const TERMS: [&str; 6] = ["--term-0", "--term-1", "--term-2", "--term-3", "--term-4", "--term-5"];

/// Whether the term's colour is an earlier term's too, so that its line needs dashes.
pub(crate) fn is_reused(index: usize) -> bool {
    index >= TERMS.len()
}

/// The name of a CSS variable.
pub(crate) fn of_term(index: usize) -> &'static str {
    TERMS[index % TERMS.len()]
}

/// `share` is of the way along the scale.
pub(crate) fn of_value(share: f32) -> u32 {
    packed(colorous::VIRIDIS.eval_continuous(share.into()))
}

/// Blue for a positive number, and orange for a negative one.
pub(crate) fn of_sign(value: f32) -> u32 {
    if value < 0.0 { CATEGORIES[1] } else { 0x2b8fd0 }
}

/// `value` runs from -1 to 1, and 0 has the colour of the background.
pub(crate) fn of_activation(value: f32, theme: Theme) -> u32 {
    mixed(theme.sky, of_sign(value), value.abs().min(1.0))
}

/// `share` is of the way from the one colour to the other.
pub(crate) fn mixed(from: u32, to: u32, share: f32) -> u32 {
    let [from, to] = [from, to].map(|colour| colour.to_be_bytes().map(f32::from));
    u32::from_be_bytes(std::array::from_fn(|at| (from[at] + share * (to[at] - from[at])) as u8))
}

pub(crate) fn packed(Color { r, g, b }: Color) -> u32 {
    u32::from_be_bytes([0, r, g, b])
}

/// The colour is given as 0xRRGGBB.
pub(crate) fn css(colour: u32) -> String {
    format!("#{colour:06x}")
}

/// Black or white, whichever is easier to read on a colour.
pub(crate) fn ink_on(colour: u32) -> u32 {
    let [_, red, green, blue] =
        colour.to_be_bytes().map(|part| (f32::from(part) / 255.0).powf(2.2));
    let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    if luminance > 0.18 { 0x000000 } else { 0xffffff }
}
