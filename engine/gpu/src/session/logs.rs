//! The metrics of a batch, kept apart for each of its variants.

use rollick_core::experiment::Rename;
use rollick_core::log::{Entry, Log, Row};
use rollick_core::message::Event;

use super::Emit;
use crate::experience::Shape;

pub(super) struct Logs(pub(super) Vec<Log>);

impl Logs {
    pub(super) fn new(shape: &Shape) -> Self {
        let runs = shape.runs();
        Self(shape.plans().map(|_| Log::new(runs)).collect())
    }

    /// Passes events on, and keeps the metrics among them.
    pub(super) fn keeping(&mut self, shape: &Shape, emit: Emit) -> impl FnMut(Event) {
        |event| {
            match &event {
                Event::Progress(progress) => self.add(shape, progress.into()),
                Event::Evaluated(evaluations) => self.add(shape, evaluations.into()),
                _ => {}
            }
            emit(event);
        }
    }

    fn add(&mut self, shape: &Shape, Entry { phase, at, rows, .. }: Entry) {
        let mut rows = rows.into_iter().peekable();
        for (log, (plan, runs)) in self.0.iter_mut().zip(shape.parts()) {
            let own = std::iter::from_fn(|| rows.next_if(|row| runs.contains(&(row.run as usize))));
            let rows: Vec<_> =
                own.map(|row| Row { run: row.run - runs.start as u32, ..row }).collect();
            if !rows.is_empty() {
                log.add(Entry::new(phase, at.updates, at.seconds, plan.experiment.prices(), rows));
            }
        }
    }

    pub(super) fn rename(&mut self, rename: &Rename) {
        self.0.iter_mut().for_each(|log| log.rename(rename));
    }

    pub(super) fn forget_after(&mut self, updates: u32) {
        self.0.iter_mut().for_each(|log| log.forget_after(updates));
    }
}
