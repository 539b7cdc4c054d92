//! From values to places on a sheet, with round numbers to mark.

use rollick_core::number::{compact, significant};

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) ends: [f64; 2],
    /// Where those ends are.
    pub(super) places: [f32; 2],
}

impl Axis {
    pub(super) fn place(self, value: f64) -> f32 {
        let ([low, high], [from, to]) = (self.ends, self.places);
        from + (to - from) * ((value - low) / (high - low)) as f32
    }

    /// Each tick's place and text. They are at least `gap` apart, or more if their texts are long.
    pub(super) fn ticks(self, gap: f32) -> Vec<(f32, String)> {
        let ([low, high], [from, to]) = (self.ends, self.places);
        let rough = (high - low) * f64::from(gap / (to - from).abs());
        let power = rough.log10().floor();
        let steps = [1.0, 2.0, 5.0, 10.0].map(|times| times * 10f64.powf(power));
        let Some(step) = steps.into_iter().find(|step| *step >= rough) else { return Vec::new() };
        let digits =
            (low.abs().max(high.abs()).log10().floor() - step.log10().floor()) as usize + 1;
        let tick = |times: i64| {
            let value = times as f64 * step;
            let text = if digits > 3 { significant(value, digits) } else { compact(value) };
            (self.place(value), with_minus(&text))
        };
        let ticks: Vec<_> =
            ((low / step).ceil() as i64..=(high / step).floor() as i64).map(tick).collect();
        // Only an axis that runs to the right has its texts side by side.
        let needed =
            ticks.iter().map(|(_, text)| 8.0 * text.chars().count() as f32).fold(0.0, f32::max);
        if from < to && needed > gap { self.ticks(needed) } else { ticks }
    }
}

/// Returns the ends of an axis that shows these values with a little room around them.
pub(super) fn with_margins([low, high]: [f64; 2]) -> [f64; 2] {
    let is_level = high - low <= 1e-6 * high.abs();
    let margin = 0.05 * if is_level { high.abs().max(1e-3) } else { high - low };
    [low - margin, high + margin]
}

/// In print, a number has a minus sign and not a hyphen.
pub(super) fn with_minus(number: &str) -> String {
    number.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_have_the_digits_that_tell_them_apart() {
        let texts = |ends| {
            let ticks = Axis { ends, places: [100.0, 0.0] }.ticks(30.0);
            Vec::from_iter(ticks.into_iter().map(|(_, text)| text))
        };
        assert_eq!(texts([-2500.0, 2500.0]), ["−2k", "0", "2k"]);
        assert_eq!(texts([499.0, 500.2]), ["499", "499.5", "500"]);
    }
}
