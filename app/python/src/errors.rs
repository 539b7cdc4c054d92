//! The command's problems, as Python's exceptions.

use pyo3::exceptions::{PyException, PyKeyboardInterrupt, PyOSError};
use pyo3::{PyErr, create_exception};
use rollick::Problem;
use rollick_core::terminal::escaped;
use rollick_engine::host::Refusal;

create_exception!(rollick, Error, PyException, "The base of Rollick's exceptions.");
create_exception!(rollick, InputError, Error, "A source, a setting or an action is wrong.");
create_exception!(rollick, AdapterError, Error, "There is no adapter to run on, or it has failed.");
create_exception!(rollick, TrainingError, Error, "No run could go on.");

/// It has the text that the command would print.
pub(crate) fn exception(problem: impl Into<Problem>) -> PyErr {
    let problem = problem.into();
    let text = problem.to_string();
    let text = escaped(text.trim_start_matches("error: ").trim_end()).to_string();
    match problem {
        Problem::Input(_) => InputError::new_err(text),
        Problem::NoAdapter | Problem::Engine(_) => AdapterError::new_err(text),
        Problem::Training(_) => TrainingError::new_err(text),
        Problem::Write(..) | Problem::Output(_) => PyOSError::new_err(text),
        Problem::Interrupted(_) => PyKeyboardInterrupt::new_err(text),
    }
}

pub(crate) fn refused(refusal: Refusal) -> PyErr {
    match refusal {
        Refusal::Wrong(error) => exception(error),
        Refusal::Failed(failure) => exception(failure),
    }
}
