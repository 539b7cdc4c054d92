//! The real kernels, under WebGPU's default limits. Without an adapter these tests fail. Each learner's
//! folder has the checks of its own losses.
//!
//! A software adapter takes seconds to compile a kernel, so tests share a few shapes, and differ
//! in settings that need no compile.

mod adam;
pub(crate) mod advantages;
mod backends;
mod connect_four;
mod cutting;
mod determinism;
mod evaluation;
mod exact;
mod fused;
mod games;
mod gradients;
mod guests;
mod hindsight;
mod history;
mod layouts;
mod learning;
mod linking;
mod logs;
mod masks;
mod memory;
mod novelty;
mod numbers;
mod own_tuning;
mod plain_view;
mod preferences;
mod preview;
pub(crate) mod probes;
mod randomisation;
mod repeats;
mod rollout;
mod shuffle;
mod start;
pub(crate) mod support;
mod sweeps;
mod tables;
mod tail;
mod term_values;
mod views;
