//! Everything about Rollick that needs neither a GPU nor a screen: experiments, environments, the
//! reward language, links, run files and the messages between the engine and its hosts.
//!
//! Internal: nothing here is a promised API.

pub mod advice;
pub mod audit;
pub mod client;
pub mod compare;
pub mod environment;
mod error;
pub mod exact;
pub mod experiment;
pub mod expr;
pub mod gallery;
mod interval;
pub mod limits;
pub mod link;
pub mod log;
pub mod message;
pub mod metrics;
pub mod noise;
pub mod number;
mod plan;
pub mod robustness;
pub mod run_file;
pub mod scene;
pub mod search;
pub mod shelf;
pub mod statistics;
pub mod teaching;
pub mod terminal;
pub mod trace;
pub mod wire;
pub mod workloads;

pub use environment::Environment;
pub use error::{Error, Result, nearest};
pub use experiment::Experiment;
pub use plan::Plan;
pub use toml::{Table, Value};
