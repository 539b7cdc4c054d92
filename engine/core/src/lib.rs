//! Everything about Rollick that needs neither a GPU nor a screen.
//!
//! The modules stand in layers, and each imports only from its own layer and from earlier ones:
//!
//! 1. Plain data: `error`, `limits`, `number`, `order`, `terminal`, `adapter`, `tensors`, `scene`, `metrics`,
//!    `returns`, `scores`, `spreadsheet`, `standings`, `trace` and `statistics`.
//! 2. `environment`, and the reward language in `expr`.
//! 3. `experiment`, with its plan, tables, teaching, sweep and lesson.
//! 4. What follows from an experiment: `actor`, `dataset`, `interval`, `noise`, `exact`, `advice`, `log`, `gallery`,
//!    `workloads`, `link` and `wire`.
//! 5. `run_file`.
//! 6. Studies of many runs: `compare`, `tournament`, `robustness` and `search`, which `shelf` stores and `figure` shows.
//! 7. `message`, which passes between the engine and its hosts, and `audit`, `client` and `film` on top of it.
//!
//! Internal: nothing here is a promised API.

pub mod actor;
mod adapter;
pub mod advice;
pub mod audit;
pub mod client;
pub mod compare;
pub mod dataset;
pub mod environment;
mod error;
pub mod exact;
pub mod experiment;
pub mod expr;
pub mod figure;
pub mod film;
pub mod gallery;
mod interval;
pub mod limits;
pub mod link;
pub mod log;
pub mod message;
pub mod metrics;
pub mod noise;
pub mod number;
pub mod order;
pub mod returns;
pub mod robustness;
pub mod run_file;
pub mod scene;
pub mod scores;
pub mod search;
pub mod shelf;
pub mod spreadsheet;
pub mod standings;
pub mod statistics;
pub mod tensors;
pub mod terminal;
pub mod tournament;
pub mod trace;
pub mod wire;
pub mod workloads;

pub use adapter::Adapter;
pub use environment::Environment;
pub use error::{Error, Result, nearest};
pub use experiment::Experiment;
pub use experiment::plan::Plan;
pub use toml::{Table, Value};
