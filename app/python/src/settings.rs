//! Python's values, as the TOML that settings are written in.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyMapping, PyRange, PyString, PyTuple};
use rollick_core::experiment::Override;
use rollick_core::{Environment, Table, Value};

use crate::errors::exception;

/// No setting lies deeper, and a container that holds itself would never end.
const MOST_DEPTH: u32 = 16;

fn value_of(object: &Bound<PyAny>, depth: u32) -> PyResult<Value> {
    let within = |object: &Bound<PyAny>| value_of(object, depth + 1);
    let is_list = object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>();
    Ok(if depth > MOST_DEPTH {
        return Err(PyTypeError::new_err("these settings are nested too deeply"));
    } else if object.is_instance_of::<PyBool>() {
        object.extract::<bool>()?.into()
    } else if object.is_instance_of::<PyInt>() {
        object.extract::<i64>()?.into()
    } else if object.is_instance_of::<PyFloat>() {
        object.extract::<f64>()?.into()
    } else if object.is_instance_of::<PyString>() {
        object.extract::<String>()?.into()
    } else if is_list || object.is_instance_of::<PyRange>() {
        object.try_iter()?.map(|item| within(&item?)).collect::<PyResult<Vec<_>>>()?.into()
    } else if object.cast::<PyMapping>().is_ok() {
        let entry = |(key, value): (String, Bound<PyAny>)| Ok((key, within(&value)?));
        entries(object)?.into_iter().map(entry).collect::<PyResult<Table>>()?.into()
    } else if object.hasattr("__fspath__")? {
        within(&object.call_method0("__fspath__")?)?
    } else if object.hasattr("tolist")? {
        within(&object.call_method0("tolist")?)?
    } else {
        return Err(PyTypeError::new_err(format!(
            "a setting must be a number, a text, a path, a list or a dict, and not {}",
            object.repr()?
        )));
    })
}

fn entries<'py>(mapping: &Bound<'py, PyAny>) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
    mapping.cast::<PyMapping>()?.items()?.extract()
}

/// Spells a value as it stands after the `=` of a `--set`.
#[pyfunction]
pub(crate) fn to_toml(value: &Bound<PyAny>) -> PyResult<String> {
    Ok(value_of(value, 0)?.to_string())
}

pub(crate) fn overrides(settings: &Bound<PyAny>) -> PyResult<Vec<Override>> {
    let read = |(key, value): (String, _)| {
        format!("{key}={}", to_toml(&value)?).parse().map_err(exception)
    };
    entries(settings)?.into_iter().map(read).collect()
}

/// The id, version and number of agents of each built-in environment.
#[pyfunction]
pub(crate) fn environment_versions() -> Vec<(String, u32, u32)> {
    Environment::all().iter().map(|one| (one.id.clone(), one.version, one.agent_count())).collect()
}
