//! Carries an exception of Python's past the engine, which knows nothing of those.

use std::cell::RefCell;
use std::rc::Rc;

use pyo3::prelude::*;

/// The first exception that Python code has raised during a command. It stops that, and is raised again afterwards.
#[derive(Clone, Default)]
pub(crate) struct Raised(Rc<RefCell<Option<PyErr>>>);

impl Raised {
    pub(crate) fn catching<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        Python::attach(call).map_err(|error| _ = self.0.borrow_mut().get_or_insert(error)).ok()
    }

    pub(crate) fn take(&self) -> Option<PyErr> {
        self.0.take()
    }

    pub(crate) fn has_any(&self) -> bool {
        self.0.borrow().is_some()
    }
}
