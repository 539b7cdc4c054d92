//! Decides whether an environment's WGSL is safe to compile and run, whoever wrote it. What it checks is
//! the very text that is linked into kernels.
//!
//! Internal: nothing here is a promised API.

mod bulk;
mod cost;
mod loops;
pub mod portability;
mod validation;

use rollick_core::environment::{Inspection, Source};
use rollick_core::{Environment, Experiment, Result};

/// Checks both files. An error has its place in one of them.
pub fn inspect(source: &Source) -> Result<Inspection> {
    let environment = Environment::own(source)?;
    validation::check_field_names(&environment)?;
    Experiment::of_source(source)?;
    let shader = environment.shader()?;
    bulk::check(&shader)?;
    let (module, info) = validation::compile(&environment, &shader)?;
    let work = cost::check(&environment, &shader, &module, &info)?;
    Ok(Inspection { work, unportable: portability::check(&shader, &module).err() })
}
