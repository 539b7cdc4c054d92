//! The real kernels, under WebGPU's default limits. Without an adapter these tests fail.
//!
//! A software adapter takes seconds to compile a kernel, so tests share a few shapes, and differ
//! in settings that need no compile.

mod adam;
mod advantages;
mod backends;
mod cutting;
mod determinism;
mod es;
mod evaluation;
mod exact;
mod gradients;
mod grpo;
mod guests;
mod layouts;
mod learning;
mod numbers;
mod ppo;
mod pqn;
mod preferences;
mod preview;
mod probes;
mod randomisation;
mod repeats;
mod rollout;
mod sac;
mod shuffle;
mod start;
mod support;
mod sweeps;
