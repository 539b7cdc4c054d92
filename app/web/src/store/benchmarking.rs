//! Asks the engine to time the adapter.

use leptos::prelude::*;
use rollick_core::message::{Command, Timing};
use rollick_core::workloads;

use super::Store;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Benchmarking {
    #[default]
    Idle,
    Running,
    Done(Timing),
    Refused(String),
}

impl Store {
    /// It needs no experiment, so it goes ahead while one is held.
    pub(crate) fn benchmark(self) {
        if let Some(transport) = self.transport.read_value().as_ref() {
            let workload = workloads::MATCHED.experiment(&[]).expect("workloads are tested");
            self.benchmarking.set(Benchmarking::Running);
            transport.send(&Command::Benchmark(workload.into()));
        }
    }
}
