//! The GPU that trains, as the engine reports it and a run file records it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adapter {
    pub name: String,
    /// The graphics API has a name such as `vulkan` or `webgpu`.
    pub backend: String,
    pub driver: String,
    /// A software adapter runs on the CPU.
    pub software: bool,
}
