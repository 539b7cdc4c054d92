//! Where the command's progress bar is drawn.

use std::io;
use std::sync::{Mutex, PoisonError};

use indicatif::TermLike;
use pyo3::prelude::*;

/// One line that is drawn over, which is all that a notebook's output can do.
#[derive(Debug)]
pub(crate) struct Line {
    object: Py<PyAny>,
    width: u16,
    text: Mutex<String>,
}

impl Line {
    /// `object` has the method `draw`.
    pub(crate) fn new(object: Py<PyAny>, width: u16) -> Self {
        Self { object, width, text: Mutex::default() }
    }
}

impl TermLike for Line {
    fn width(&self) -> u16 {
        self.width
    }

    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.text.lock().unwrap_or_else(PoisonError::into_inner).push_str(text);
        Ok(())
    }

    fn clear_line(&self) -> io::Result<()> {
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        let text = std::mem::take(&mut *self.text.lock().unwrap_or_else(PoisonError::into_inner));
        Python::attach(|py| self.object.call_method1(py, "draw", (text,)).map(drop))
            .map_err(Into::into)
    }
}
