//! Rollick's engine: environments, networks and learners that run wholly on the GPU.
//!
//! ```no_run
#![doc = include_str!("../examples/train.rs")]
//! ```
//!
//! All that is documented here keeps working in later releases.

#![warn(missing_docs)]

#[cfg(not(target_arch = "wasm32"))]
mod api;
mod benchmark;
mod catalogue;
mod engine;
mod environment;
mod experience;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod host;
#[cfg(not(feature = "internal"))]
#[allow(dead_code, unreachable_pub, reason = "the rest of it serves the `internal` feature")]
mod host;
mod learners;
mod nn;
mod runtime;
mod session;
#[cfg(test)]
mod tests;
mod views;

#[cfg(not(target_arch = "wasm32"))]
pub use api::{Error, Experiment, Progress, Run, Trained};
