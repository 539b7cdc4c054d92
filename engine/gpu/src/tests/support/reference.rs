//! Reads the numbers that PyTorch and Stable-Baselines3 computed, in `reference/learners`.

use serde_json::Value;

use super::{Tensors, assert_close};

pub(crate) fn load(name: &str) -> Value {
    // The path is relative to the crate, so that the tests also run where the GPU kit is unpacked.
    let path = format!("../../reference/learners/{name}.json");
    serde_json::from_str(&std::fs::read_to_string(&path).expect(&path)).expect(&path)
}

pub(crate) fn number(value: &Value) -> f64 {
    value.as_f64().or(value.as_bool().map(f64::from)).expect("a number or a flag")
}

/// In row-major order.
pub(crate) fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        _ => vec![number(value)],
    }
}

/// For inputs, which are exact in 32 bits.
pub(crate) fn rows(value: &Value, width: usize) -> Vec<Vec<f32>> {
    numbers(value).chunks(width).map(|row| row.iter().map(|&x| x as f32).collect()).collect()
}

#[track_caller]
pub(crate) fn assert_gradient(case: &str, got: &Tensors, want: &Tensors) {
    assert!(got.keys().eq(want.keys()), "{case}: {:?}", got.keys());
    for (name, want) in want {
        assert_close(&format!("{case}: gradient of {name}"), &got[name], want);
    }
}

/// With `prefix` before each name.
pub(crate) fn tensors(prefix: &str, value: &Value) -> Tensors {
    let named = value.as_object().expect("tensors by name");
    named.iter().map(|(name, tensor)| (format!("{prefix}{name}"), numbers(tensor))).collect()
}
