//! `rollick._native`, the module on which the Python package stands. `_native.pyi` has its types.

mod command;
mod errors;
mod host;
mod line;
mod policy;
mod process;
mod progress;
mod raised;
mod run_file;
mod settings;
mod simulator;
mod stepper;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::command::{main, run};
    #[pymodule_export]
    use super::errors::{AdapterError, Error, InputError, TrainingError};
    #[pymodule_export]
    use super::policy::Agent;
    #[pymodule_export]
    use super::progress::Progress;
    #[pymodule_export]
    use super::run_file::RunFile;
    #[pymodule_export]
    use super::settings::{environment_versions, to_toml};
    #[pymodule_export]
    use super::stepper::Stepper;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MOST_OBSERVATIONS: usize = rollick_core::limits::OBSERVATIONS;
    #[pymodule_export]
    const MOST_ACTIONS: usize = rollick_core::limits::ACTIONS;
}
