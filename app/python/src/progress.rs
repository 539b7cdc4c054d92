//! What a callback is given.

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use rollick::embedded::Watch;

use crate::errors::exception;
use crate::settings;

/// An evaluation during training, which waits until the callback returns.
#[pyclass(module = "rollick")]
pub(crate) struct Progress(pub(crate) Watch);

#[pymethods]
impl Progress {
    /// The steps that each run has played.
    #[getter]
    fn steps(&self) -> u64 {
        self.0.steps
    }

    /// Each run's score, or `None` for one that was not evaluated.
    #[getter]
    fn scores(&self) -> Vec<Option<f32>> {
        self.0.scores.clone()
    }

    /// The mean of the scores.
    #[getter]
    fn score(&self) -> f64 {
        let scores = self.0.scores.iter().flatten().copied().map(f64::from);
        scores.clone().sum::<f64>() / scores.count() as f64
    }

    /// For each reward term, its weighted part of each run's return.
    #[getter]
    fn terms<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.0.terms.clone().into_py_dict(py)
    }

    /// Changes settings from the next update on. The run keeps this as an edit.
    fn set(&mut self, settings: &Bound<PyAny>) -> PyResult<()> {
        self.0.edit(&settings::overrides(settings)?).map_err(exception)
    }

    /// Ends training at this evaluation.
    fn stop(&mut self) {
        self.0.is_stopped = true;
    }

    fn __repr__(&self) -> String {
        format!("Progress(steps={}, score={:.4})", self.steps(), self.score())
    }
}
