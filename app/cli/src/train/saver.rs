//! Puts each save of training in its place, and tells the user where that is.

use std::path::Path;

use rollick_core::number::compact;
use rollick_core::shelf::Label;

use super::copy::{ALLOWANCE, AutomaticCopy, LEAST_SECONDS};
use super::out::Out;
use crate::host;
use crate::{Problem, Result, interrupt, output};

pub(super) const NOTHING_SAVED: &str =
    "Nothing was saved. To keep a run, add `--out FILE.rollick`.";

pub(crate) struct Saver {
    out: Option<Out>,
    /// It takes what `out` does not.
    copy: Option<AutomaticCopy>,
    /// Whether `out` holds all of the latest save.
    is_in_out: bool,
}

impl Saver {
    /// There is none if nothing is to be saved. Otherwise Ctrl-C now waits for a save.
    pub(super) fn new(out: Option<Out>, copy: Option<AutomaticCopy>) -> Option<Self> {
        (out.is_some() || copy.is_some() || host::current().is_some()).then(|| {
            interrupt::defer();
            Self { out, copy, is_in_out: false }
        })
    }

    pub(super) fn start_clock(&mut self) {
        self.copy.iter_mut().for_each(AutomaticCopy::start_clock);
    }

    /// Training goes on after a failed write, since there may be room for the next. Returns what is
    /// news to the user, unless this save is the last and the ending will tell it.
    pub(super) fn save(&mut self, label: Label, file: &[u8], is_last: bool) -> Vec<String> {
        if let Some(context) = host::current().filter(|_| is_last) {
            context.host.keep(file);
        }
        let before = self.state();
        self.is_in_out = self.out.as_mut().is_some_and(|out| out.write(file));
        if let Some(copy) = self.copy.as_mut().filter(|_| !self.is_in_out) {
            copy.offer(label, file);
        }
        self.state().into_iter().filter(|line| !is_last && !before.contains(line)).collect()
    }

    fn state(&self) -> Vec<String> {
        let failed = match self.out.as_ref().and_then(|out| out.fault.as_ref()) {
            Some(Problem::Write(path, fault)) => Some(format!(
                "warning: cannot write `{}`: {fault}. It is as it was, and training goes on.",
                path.display()
            )),
            _ => None,
        };
        let kept = self.copy_path().map(|path| format!("Keeping a copy in {}", path.display()));
        [failed, self.copy_warning(), kept].into_iter().flatten().collect()
    }

    fn needed_copy(&self) -> Option<&AutomaticCopy> {
        self.copy.as_ref().filter(|_| !self.is_in_out)
    }

    fn copy_path(&self) -> Option<&Path> {
        self.needed_copy()?.path.as_deref()
    }

    fn copy_warning(&self) -> Option<String> {
        let fault = self.needed_copy()?.fault.as_ref()?;
        Some(format!(
            "warning: cannot keep a copy in the data folder: {fault}. `ROLLICK_DATA` can name another."
        ))
    }

    /// Says what became of the last save. It is a failure if `--out` could not be written.
    pub(super) fn ending(&mut self) -> Result<String> {
        self.copy_warning().into_iter().for_each(output::note);
        let is_stale = self.copy_warning().is_some();
        let kept = self.copy_path().map(|path| {
            format!(
                "{} in {}\nThe desktop app lists it. Only the latest {} such copies stay, within {} GiB.",
                if is_stale { "An earlier save is kept" } else { "Kept" },
                path.display(),
                ALLOWANCE.copies,
                ALLOWANCE.bytes >> 30
            )
        });
        let Some(out) = &mut self.out else { return Ok(kept.unwrap_or(NOTHING_SAVED.into())) };
        if let Some(fault) = out.fault.take() {
            kept.into_iter().for_each(output::note);
            return Err(fault);
        }
        let saved = format!("Saved to {}", out.destination.name.display());
        Ok([out.untouched().unwrap_or(saved)]
            .into_iter()
            .chain(kept)
            .collect::<Vec<_>>()
            .join("\n"))
    }

    /// Says where Ctrl-C left the run, and how to go on.
    pub(super) fn interruption(&mut self, steps: u64) -> Problem {
        let ending = match self.ending() {
            Ok(ending) => ending,
            Err(fault) => return fault,
        };
        let steps = compact(steps as f64);
        Problem::Interrupted(match (self.copy_path(), &self.out) {
            (Some(path), _) => format!(
                "Stopped at {steps} steps. {ending}\nTo go on:\n  rollick train {}",
                output::quoted(path)
            ),
            (None, Some(out)) if out.untouched().is_none() => {
                let path = output::quoted(&out.destination.name);
                format!(
                    "Stopped and saved at {steps} steps. To go on:\n  rollick train {path} --out {path}"
                )
            }
            (None, None) if self.copy_warning().is_none() => {
                format!(
                    "Stopped at {steps} steps, within {LEAST_SECONDS} seconds of training. {ending}"
                )
            }
            _ => format!("Stopped at {steps} steps. {ending}"),
        })
    }
}
