//! Rollick's engine: environments, networks and learners that run wholly on the GPU.
//!
//! ```no_run
#![doc = include_str!("../examples/train.rs")]
//! ```
//!
//! All that is documented here keeps working in later releases.

#![warn(missing_docs)]

mod adapter;
mod admission;
#[cfg(not(target_arch = "wasm32"))]
mod api;
mod batch;
mod benchmark;
mod composed;
mod engine;
mod gpu;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod host;
#[cfg(not(feature = "internal"))]
#[allow(dead_code, unreachable_pub, reason = "the rest of it serves the `internal` feature")]
mod host;
mod kernel;
mod known_answers;
mod network;
mod packing;
mod pipelines;
mod platform;
mod pump;
mod records;
mod session;
mod shape;
mod sweep;
mod task;
#[cfg(test)]
mod tests;
mod train;
mod tuning;
mod viewer;
mod wgsl;

#[cfg(not(target_arch = "wasm32"))]
pub use api::{Error, Experiment, Progress, Run, Trained};
