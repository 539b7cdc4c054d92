//! What the tests share.

pub(crate) mod counters;
pub(crate) mod host;
pub(crate) mod hosts;
pub(crate) mod log;
pub(crate) mod reference;
pub(crate) mod replay;
pub(crate) mod rig;
pub(crate) mod sample;
pub(crate) mod slopes;
pub(crate) mod tasks;
pub(crate) mod twin;

use std::collections::BTreeMap;

/// By the names of `Network::tensors`.
pub(crate) type Tensors = BTreeMap<String, Vec<f64>>;

/// Of a learner's numbers, relative to `1 + |want|`.
const TOLERANCE: f64 = 1e-5;

#[track_caller]
pub(crate) fn assert_close<T: Copy + Into<f64>>(what: &str, got: &[T], want: &[f64]) {
    assert_eq!(got.len(), want.len(), "{what}");
    for (index, (&got, want)) in got.iter().zip(want).enumerate() {
        let got: f64 = got.into();
        let error = (got - want).abs() / (1.0 + want.abs());
        assert!(error <= TOLERANCE, "{what}[{index}] is {got}, not {want}");
    }
}

pub(crate) fn mean(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let numbers: Vec<_> = numbers.into_iter().collect();
    numbers.iter().sum::<f64>() / numbers.len() as f64
}

pub(crate) fn variance(numbers: &[f64]) -> f64 {
    let centre = mean(numbers.iter().copied());
    mean(numbers.iter().map(|number| (number - centre).powi(2)))
}
