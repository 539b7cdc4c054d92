//! Rollick's environments, stepped from Python.

mod thread;

use std::ffi::OsString;

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rollick::embedded;
use rollick_core::Plan;
use rollick_engine::host::{self, Choice, Order};
use serde_json::json;

use self::thread::Handle;
use crate::errors::exception;
use crate::host::PythonHost;
use crate::simulator::flat;

/// It opens an adapter only at its first step, so that a parent of forked workers can ask for its spaces.
#[pyclass(module = "rollick._native")]
pub(crate) struct Stepper {
    plan: Plan,
    adapter: Choice,
    episodes: u32,
    is_held_out: bool,
    handle: Option<Handle>,
}

impl Stepper {
    fn handle(&mut self) -> PyResult<&Handle> {
        let open =
            || Handle::open(self.adapter, self.plan.clone(), self.episodes, self.is_held_out);
        let handle = self.handle.take().map_or_else(open, Ok)?;
        Ok(self.handle.insert(handle))
    }
}

#[pymethods]
impl Stepper {
    /// `words` are a SOURCE, with its `--set`s and any `--adapter`.
    #[new]
    fn new(
        py: Python,
        host: Py<PyAny>,
        words: Vec<OsString>,
        episodes: u32,
        is_held_out: bool,
    ) -> PyResult<Self> {
        let (settings, adapter) = PythonHost::serve(py, host, |host| embedded::open(host, words))?;
        let plan = host::Stepper::plan(settings, episodes).map_err(exception)?;
        Ok(Self { plan, adapter, episodes, is_held_out, handle: None })
    }

    /// As JSON: its spaces, and the names of what a step gives.
    fn describe(&self) -> String {
        let (experiment, environment) = (&self.plan.experiment, &self.plan.environment);
        let described = json!({
            "name": environment.name,
            "observation_names": self.plan.observation_names(),
            "choices": environment.choices.len(),
            "ranges": Vec::from_iter(environment.controls.values().map(|control| control.range)),
            "is_masked": environment.action_mask,
            "agents": environment.agent_count(),
            "has_turns": environment.has_turns(),
            "weights": experiment.prices(),
            "costs": Vec::from_iter(experiment.constraint.keys()),
            "max_steps": experiment.env.max_steps,
            "steps_per_second": environment.steps_per_second(),
        });
        described.to_string()
    }

    /// Each lane either `steps`, or `begins` the episode of its seed and number, or waits. Returns flat arrays.
    fn step<'py>(
        &mut self,
        steps: PyReadonlyArray1<'py, bool>,
        begins: PyReadonlyArray1<'py, bool>,
        seeds: PyReadonlyArray1<'py, u64>,
        numbers: PyReadonlyArray1<'py, u32>,
        actions: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (py, actions) = (actions.py(), flat::<f32>(actions)?);
        let (steps, begins) = (steps.as_slice()?, begins.as_slice()?);
        let starts = seeds.as_slice()?.iter().zip(numbers.as_slice()?);
        let order = |((steps, begins), (&seed, &number))| match (steps, begins) {
            (_, &true) => Order::Begin { seed, number },
            (&true, _) => Order::Step,
            _ => Order::Wait,
        };
        let orders = Vec::from_iter(steps.iter().zip(begins).zip(starts).map(order));
        let step =
            move |stepper: &mut host::Stepper| pollster::block_on(stepper.step(&orders, &actions));
        let outcomes = py.detach(|| self.handle()?.call(step))?;

        let arrays = PyDict::new(py);
        arrays.set_item("observations", outcomes.observations.into_pyarray(py))?;
        arrays.set_item("rewards", outcomes.rewards.into_pyarray(py))?;
        arrays.set_item("scores", outcomes.scores.into_pyarray(py))?;
        arrays.set_item("terms", outcomes.terms.into_pyarray(py))?;
        arrays.set_item("terminated", outcomes.terminated.into_pyarray(py))?;
        arrays.set_item("truncated", outcomes.truncated.into_pyarray(py))?;
        arrays.set_item("allowed", outcomes.allowed.into_pyarray(py))?;
        Ok(arrays)
    }

    /// A picture of each lane, as [row][column][channel].
    fn render<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let pictures = py.detach(|| {
            let (world, drawings) =
                self.handle()?.call(|stepper| pollster::block_on(stepper.draw()))?;
            let scenery = rollick_export::scenery(&self.plan.environment, &world);
            PyResult::Ok(Vec::from_iter(
                drawings.iter().map(|one| scenery.clone().with(one).to_rgb()),
            ))
        })?;
        let array = |([height, width], channels): ([usize; 2], Vec<u8>)| {
            Ok(channels.into_pyarray(py).reshape([height, width, 3])?.into_any())
        };
        pictures.into_iter().map(array).collect()
    }

    /// Frees its buffers.
    fn close(&mut self) {
        self.handle = None;
    }
}
