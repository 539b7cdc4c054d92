//! The real kernels, under WebGPU's default limits. Without an adapter these tests fail.
//!
//! A software adapter takes seconds to compile a kernel, so tests share a few shapes, and differ
//! in settings that need no compile.

mod adam;
mod advantages;
mod cutting;
mod determinism;
mod evaluation;
mod exact;
mod gradients;
mod guests;
mod layouts;
mod learning;
mod numbers;
mod ppo;
mod randomisation;
mod rollout;
mod shuffle;
mod support;
mod sweeps;
