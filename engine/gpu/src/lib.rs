//! Rollick's engine: environments, networks and learners that run wholly on the GPU.
//!
//! It has no promised Rust API yet. Use the `rollick` command or the page.

mod batch;
mod engine;
mod gpu;
#[doc(hidden)]
pub mod host;
mod kernel;
mod known_answers;
mod network;
mod packing;
mod platform;
mod pump;
mod records;
mod session;
mod shape;
mod task;
#[cfg(test)]
mod tests;
mod train;
mod tuning;
mod viewer;
mod wgsl;
