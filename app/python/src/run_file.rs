//! A run file in memory.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use rollick::embedded;
use rollick_core::run_file::SweepFile;
use rollick_export::Metrics;
use serde_json::json;

use crate::errors::exception;
use crate::host::PythonHost;
use crate::policy::Agent;

#[pyclass(frozen, module = "rollick._native")]
pub(crate) struct RunFile(SweepFile);

impl RunFile {
    /// It finds its log from `home`, and from then on wherever the working folder is.
    fn at_home(mut file: SweepFile, home: &Path) -> Self {
        let log = file.experiment.data.file.replace('\\', "/");
        let found = [home.join(&log), log.into()].into_iter().find(|path| path.is_file());
        if let Some(Ok(path)) = found.map(std::path::absolute) {
            file.move_log(&path.to_string_lossy());
        }
        Self(file)
    }
}

#[pymethods]
impl RunFile {
    #[new]
    fn new(py: Python, bytes: &[u8], home: PathBuf) -> PyResult<Self> {
        Ok(Self::at_home(py.detach(|| SweepFile::read(bytes)).map_err(exception)?, &home))
    }

    #[staticmethod]
    fn read(py: Python, path: PathBuf) -> PyResult<Self> {
        let file = py.detach(|| embedded::read_run_file(&path)).map_err(exception)?;
        Ok(Self::at_home(file, path.parent().unwrap_or(&path)))
    }

    fn __getnewargs__(&self, py: Python) -> (Vec<u8>, &str) {
        (self.to_bytes(py), "")
    }

    fn to_bytes(&self, py: Python) -> Vec<u8> {
        py.detach(|| embedded::to_bytes(self.0.clone()))
    }

    fn save(
        &self,
        py: Python,
        host: Py<PyAny>,
        path: PathBuf,
        log: Option<PathBuf>,
        force: bool,
    ) -> PyResult<()> {
        PythonHost::serve(py, host, |host| {
            embedded::save(host, self.0.clone(), &path, log.as_deref(), force)
        })
    }

    /// As JSON: what the package shows of the experiment, and each run with its number.
    fn describe(&self) -> String {
        let (experiment, environment) = (&self.0.experiment, self.0.experiment.environment());
        let numbers =
            self.0.parts.iter().flat_map(|(first, part)| *first..first + part.experiment.seeds);
        let described = json!({
            "title": experiment.title(),
            "toml": experiment.to_toml(),
            "seeds": experiment.seeds,
            "log": experiment.data.file,
            "can_play": environment.can_play(),
            "adapter": self.0.parts.values().next().map(|part| &part.manifest.adapter.name),
            "numbers": Vec::from_iter(numbers),
            "runs": embedded::describe_runs(&self.0),
        });
        described.to_string()
    }

    /// As `rollick export --csv` writes them.
    fn metrics(&self) -> Vec<u8> {
        Metrics(&self.0).csv()
    }

    fn agent(&self, run: u32) -> PyResult<Agent> {
        let (part, place) = self.0.part_of(run).map_err(exception)?;
        Ok(Agent::new(rollick_export::Agent::of(part, place).map_err(exception)?))
    }
}
