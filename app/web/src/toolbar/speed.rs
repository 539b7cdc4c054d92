//! How fast training goes by the clock, with pacing, evaluating and viewing counted in.

use std::collections::VecDeque;

const WINDOW_SECONDS: f64 = 5.0;
/// Results come in bursts, so a shorter span says little.
const SHORTEST_SECONDS: f64 = 0.5;

#[derive(Default)]
pub(super) struct Speedometer {
    /// The clock in seconds, and the steps trained by then.
    readings: VecDeque<(f64, u64)>,
}

impl Speedometer {
    pub(super) fn note(&mut self, clock: f64, steps: u64) {
        self.readings.push_back((clock, steps));
        while self.readings.get(1).is_some_and(|(then, _)| clock - then > WINDOW_SECONDS) {
            self.readings.pop_front();
        }
    }

    /// The speed is that of each run, and not of all together.
    pub(super) fn steps_per_second(&self) -> Option<f64> {
        let ((start, before), (end, after)) = (self.readings.front()?, self.readings.back()?);
        (end - start >= SHORTEST_SECONDS)
            .then(|| after.saturating_sub(*before) as f64 / (end - start))
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    #[wasm_bindgen_test(unsupported = test)]
    fn the_speed_is_that_of_the_last_few_seconds() {
        let mut meter = Speedometer::default();
        meter.note(0.0, 0);
        assert_eq!(meter.steps_per_second(), None);
        (1..=10).for_each(|second| meter.note(second as f64, 1_000_000 + 100 * second));
        assert_eq!(meter.steps_per_second(), Some(100.0));
    }
}
