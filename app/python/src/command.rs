//! The `rollick` command, run in this process.

use std::ffi::OsString;

use pyo3::prelude::*;
use rollick::embedded;

use crate::host::PythonHost;
use crate::process;

/// As the program, with its terminal and its signals. Returns the exit status.
#[pyfunction]
pub(crate) fn main(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| rollick::main(words))
}

/// Returns what `--json` would print. The GIL is released meanwhile.
#[pyfunction]
pub(crate) fn run(
    py: Python,
    host: Py<PyAny>,
    words: Vec<OsString>,
    needs_adapter: bool,
) -> PyResult<String> {
    if needs_adapter {
        process::claim_drivers()?;
    }
    PythonHost::serve(py, host, |host| embedded::run(host, words))
}
