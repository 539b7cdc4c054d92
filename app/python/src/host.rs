//! Stands in for the command's terminal, through an object of `rollick._host`.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use indicatif::ProgressDrawTarget;
use pyo3::prelude::*;
use rollick::embedded::{Host, Watch};
use rollick_engine::host::Simulators;

use crate::errors::exception;
use crate::line::Line;
use crate::progress::Progress;
use crate::raised::Raised;
use crate::simulator;

/// Taking the GIL may mean waiting for another thread, so Ctrl-C is looked for no more often than this.
const POLLING: Duration = Duration::from_millis(50);
const REDRAWS_A_SECOND: u8 = 8;

pub(crate) struct PythonHost {
    object: Py<PyAny>,
    simulators: Option<Simulators>,
    raised: Raised,
    /// When the object last gave its count of interruptions, and that count.
    polled: Cell<(Instant, u32)>,
}

impl PythonHost {
    /// Does the work with the GIL released.
    pub(crate) fn serve<T: Send>(
        py: Python,
        object: Py<PyAny>,
        work: impl FnOnce(Rc<dyn Host>) -> rollick::Result<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| {
            let raised = Raised::default();
            let simulators = Python::attach(|py| simulator::of_host(object.bind(py), &raised))?;
            let polled = Cell::new((Instant::now(), 0));
            let host = Rc::new(Self { object, simulators, raised: raised.clone(), polled });
            let result = work(host);
            raised.take().map_or_else(|| result.map_err(exception), Err)
        })
    }

    fn attribute<T: for<'py> FromPyObjectOwned<'py>>(&self, name: &str) -> Option<T> {
        self.raised.catching(|py| {
            py.check_signals()?;
            self.object.bind(py).getattr(name)?.extract().map_err(Into::into)
        })
    }
}

impl Host for PythonHost {
    fn note(&self, text: &str) {
        self.raised.catching(|py| self.object.call_method1(py, "note", (text,)));
    }

    fn progress(&self) -> ProgressDrawTarget {
        let Some(width @ 1..) = self.attribute("progress_width") else {
            return ProgressDrawTarget::hidden();
        };
        let object = Python::attach(|py| self.object.clone_ref(py));
        let line = Line::new(object, width);
        ProgressDrawTarget::term_like_with_hz(Box::new(line), REDRAWS_A_SECOND)
    }

    fn interruptions(&self) -> u32 {
        let (at, before) = self.polled.get();
        if at.elapsed() > POLLING || self.raised.has_any() {
            self.polled.set((Instant::now(), self.attribute("interruptions").unwrap_or(before)));
        }
        self.polled.get().1.max(self.raised.has_any().into())
    }

    fn simulators(&self) -> Option<Simulators> {
        self.simulators.clone()
    }

    fn keep(&self, run_file: &[u8]) {
        self.raised.catching(|py| self.object.setattr(py, "run_file", run_file));
    }

    fn is_watching(&self) -> bool {
        self.attribute("is_watching").unwrap_or_default()
    }

    fn watch(&self, watch: &mut Watch) {
        let answer = self.raised.catching(|py| {
            let progress = Bound::new(py, Progress(watch.clone()))?;
            self.object.call_method1(py, "watch", (&progress,))?;
            Ok(progress.borrow().0.clone())
        });
        match answer {
            Some(answer) => *watch = answer,
            None => watch.is_stopped = true,
        }
    }
}
