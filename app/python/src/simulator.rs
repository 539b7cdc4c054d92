//! Lends the engine an object of `rollick._simulator`, which steps a Gymnasium environment.

use std::rc::Rc;

use numpy::{Element, PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use rollick_core::environment::Source;
use rollick_core::{Environment, Error};
use rollick_engine::host::{Simulator, Simulators, Stepped};

use crate::errors::exception;
use crate::raised::Raised;

struct PythonSimulator {
    object: Py<PyAny>,
    lanes: u32,
    raised: Raised,
}

/// Those of an object of `rollick._host`, if it has any.
pub(crate) fn of_host(host: &Bound<PyAny>, raised: &Raised) -> PyResult<Option<Simulators>> {
    let simulator = |name: &str| -> PyResult<Option<Rc<dyn Simulator>>> {
        let Some(object) = host.getattr(name)?.extract::<Option<Bound<PyAny>>>()? else {
            return Ok(None);
        };
        let lanes = object.getattr("lanes")?.extract()?;
        Ok(Some(Rc::new(PythonSimulator {
            object: object.unbind(),
            lanes,
            raised: raised.clone(),
        })))
    };
    let Some(training) = simulator("simulator")? else { return Ok(None) };
    let toml: String = host.getattr("simulator")?.getattr("declaration")?.extract()?;
    let environment =
        Source::new(&toml, "").and_then(|source| Environment::own(&source)).map_err(exception)?;
    Ok(Some(Simulators { environment, training, evaluation: simulator("evaluation_simulator")? }))
}

/// In row-major order.
pub(crate) fn flat<T: Element + Copy>(array: &Bound<PyAny>) -> PyResult<Vec<T>> {
    let array = array.extract::<PyReadonlyArrayDyn<T>>()?;
    Ok(array.as_array().flatten().to_vec())
}

impl PythonSimulator {
    /// The engine only hears that it failed. Python gets the exception itself.
    fn call<T>(&self, call: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> rollick_core::Result<T> {
        let result = self.raised.catching(|py| call(self.object.bind(py)));
        result.ok_or_else(|| Error::new("the environment raised an exception"))
    }
}

impl Simulator for PythonSimulator {
    fn lanes(&self) -> u32 {
        self.lanes
    }

    fn reset(&self, seed: u64) -> rollick_core::Result<Vec<f32>> {
        self.call(|object| flat(&object.call_method1("reset", (seed,))?))
    }

    fn step(&self, actions: &[f32]) -> rollick_core::Result<Stepped> {
        self.call(|object| {
            let stepped =
                object.call_method1("step", (PyArray1::from_slice(object.py(), actions),))?;
            let flags = |name| flat(&stepped.getattr(name)?);
            let numbers = |name| flat(&stepped.getattr(name)?);
            Ok(Stepped {
                has_stepped: flags("has_stepped")?,
                observations: numbers("observations")?,
                rewards: numbers("rewards")?,
                terminated: flags("terminated")?,
                truncated: flags("truncated")?,
                has_begun: flags("has_begun")?,
                starts: numbers("starts")?,
            })
        })
    }

    fn note_cut(&self, steps: u32) {
        drop(self.call(|object| object.call_method1("note_cut", (steps,)).map(drop)));
    }
}
