//! What a chart draws.

use rollick_core::metrics::Spread;
use serde::Serialize;

use crate::ui::colours;

#[derive(Clone, PartialEq)]
pub(crate) struct Line {
    pub(crate) style: Style,
    /// The points are in rising order of x.
    pub(crate) points: Vec<(f64, Spread)>,
}

/// It mirrors `Style` in `js/chart.ts`.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Style {
    pub(crate) label: String,
    /// The name of a CSS variable.
    pub(crate) colour: &'static str,
    pub(crate) emphasised: bool,
    pub(crate) dashed: bool,
    /// It has a scale of its own, on the right.
    pub(crate) apart: bool,
    /// The legend gives this standard error beside the latest value.
    #[serde(skip)]
    pub(crate) error: Option<f64>,
}

impl Style {
    pub(crate) fn new(label: impl Into<String>, colour: &'static str) -> Self {
        Self { label: label.into(), colour, ..Self::default() }
    }

    /// A term's, by its place in the reward.
    pub(crate) fn of_term(index: usize, name: &str) -> Self {
        Self { dashed: colours::is_reused(index), ..Self::new(name, colours::of_term(index)) }
    }
}

impl Line {
    /// One value for each step of an episode, counted from 1.
    pub(crate) fn by_step(style: Style, values: impl Iterator<Item = f64>) -> Self {
        let point = |(t, y): (u32, f64)| (t.into(), Spread { mean: y, low: y, high: y });
        Self { style, points: (1..).zip(values).map(point).collect() }
    }

    /// The running sum of its values.
    pub(crate) fn accumulated(mut self) -> Self {
        let mut sum = 0.0;
        for (_, spread) in &mut self.points {
            sum += spread.mean;
            *spread = Spread { mean: sum, low: sum, high: sum };
        }
        self
    }

    /// An exponential moving average, in which each point keeps `memory` of the one before. Early
    /// points are not pulled towards zero, nor towards the untrained point at x = 0.
    pub(crate) fn smoothed(mut self, memory: f64) -> Self {
        self.style.error.take_if(|_| memory > 0.0);
        let (mut sums, mut count) = ([0.0; 3], 0.0);
        for (_, spread) in self.points.iter_mut().filter(|(x, y)| *x > 0.0 && y.mean.is_finite()) {
            count = memory * count + 1.0;
            for (sum, value) in
                sums.iter_mut().zip([&mut spread.mean, &mut spread.low, &mut spread.high])
            {
                *sum = memory * *sum + *value;
                *value = *sum / count;
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    fn smoothed(values: &[f64], memory: f64) -> Vec<f64> {
        let line = Line::by_step(Style::default(), values.iter().copied()).smoothed(memory);
        line.points.iter().map(|(_, spread)| spread.mean).collect()
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn smoothing_starts_at_the_first_value_and_steps_over_gaps() {
        assert_eq!(smoothed(&[4.0, 1.0], 0.0), [4.0, 1.0]);
        assert_eq!(smoothed(&[4.0, 1.0], 0.5), [4.0, 2.0]);
        assert_eq!(smoothed(&[4.0, f64::NAN, 1.0], 0.5)[2], 2.0);
    }
}
