//! A driver's threads do not survive a `fork`, so a child that waited for them would hang.

use std::sync::OnceLock;

use pyo3::PyResult;
use rollick_engine::host::load_drivers;

use crate::errors::AdapterError;

/// The process that first used an adapter.
static OWNER: OnceLock<u32> = OnceLock::new();

pub(crate) fn is_forked() -> bool {
    OWNER.get().is_some_and(|owner| *owner != std::process::id())
}

/// Call this before anything that may open an adapter.
pub(crate) fn claim_drivers() -> PyResult<()> {
    OWNER.get_or_init(|| {
        // They stay loaded, since unloading one while another thread opens it can crash.
        std::mem::forget(load_drivers());
        std::process::id()
    });
    match is_forked() {
        false => Ok(()),
        true => Err(AdapterError::new_err(
            "this process was forked from one that had used Rollick, and a GPU's driver cannot be shared so\n\
             Start processes with `multiprocessing.get_context(\"spawn\")`. For many environments, use `rollick.make_vec`.",
        )),
    }
}
