//! The device, buffers and their layouts, kernels, and submissions. It knows nothing of learning.

pub(crate) mod adapter;
mod buffers;
mod device;
mod kernel;
pub(crate) mod known_answers;
mod layout;
mod link;
mod pipelines;
pub(crate) mod platform;
mod record;
mod submissions;
mod task;
mod tuning;
pub(crate) mod wgsl;

use rollick_core::Error;
use rollick_core::message::Failure;

pub(crate) use self::buffers::{Array, Buffer, Buffers};
#[cfg(test)]
pub(crate) use self::device::PAIRED_BINDINGS;
pub(crate) use self::device::{Gpu, MAX_DISPATCHES, MAX_GROUP, gpu_failure};
pub(crate) use self::kernel::{Dispatch, Kernel, LOAD, Pass, chunks};
pub(crate) use self::layout::{Layout, Tensor, Type};
pub(crate) use self::link::{Generate, Source, link};
pub(crate) use self::pipelines::Pipelines;
pub(crate) use self::record::{Record, Value, record};
pub(crate) use self::submissions::{Completion, Submissions, run_now};
pub(crate) use self::task::{Encoding, Task};
pub(crate) use self::tuning::Tuning;

/// Why a command was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// Nothing has changed.
    #[error(transparent)]
    Wrong(#[from] Error),
    /// The engine cannot go on.
    #[error(transparent)]
    Failed(#[from] Failure),
}

impl Refusal {
    /// The outer error ends the engine, and the inner one is for the host to hear of.
    pub(crate) fn split<T>(result: Result<T, Self>) -> Result<Result<T, Error>, Failure> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(Self::Wrong(error)) => Ok(Err(error)),
            Err(Self::Failed(failure)) => Err(failure),
        }
    }
}
