//! A user's own environment, whose source travels in the experiment.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::{Environment, TOML_FILE, WGSL_FILE};
use crate::error::locate;
use crate::{Error, Result, limits};

const MOST_REMEMBERED: usize = 16;

/// The two files of an environment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub toml: String,
    pub wgsl: String,
}

/// What is known of an environment that has passed inspection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub work: Work,
    /// Why Safari will refuse it, though other browsers and native programs take it.
    pub unportable: Option<Error>,
}

/// What an environment's functions cost, in roughly the operations that a GPU makes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Work {
    /// With a reset, and all observing.
    pub step: f64,
    /// The most turns of loops in that.
    pub turns: f64,
    /// Of one agent.
    pub draw: f64,
}

impl Source {
    /// The same, however its files were saved.
    pub fn new(toml: &str, wgsl: &str) -> Result<Self> {
        let [toml, wgsl] =
            [toml, wgsl].map(|text| text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
        limits::check_source_size(TOML_FILE, toml.len())?;
        limits::check_source_size(WGSL_FILE, wgsl.len())?;
        Ok(Self { toml, wgsl })
    }

    /// What `rollick new-env` writes.
    pub fn template() -> Self {
        let folder = rollick_shaders::TEMPLATE;
        Self::new(folder.toml, folder.wgsl).expect("the template is tested")
    }

    /// Points an error about a key of `env.toml` at its line.
    pub fn blame(&self, error: Error) -> Error {
        let span = locate(&self.toml, &error).unwrap_or_default();
        error.placed(TOML_FILE, &self.toml, span)
    }
}

impl Environment {
    /// Its `env.toml` is checked here, and its `env.wgsl` by an inspection. One source gives the same
    /// `Arc` while it is in use.
    pub fn own(source: &Source) -> Result<Arc<Self>> {
        static RECENT: Mutex<VecDeque<Arc<Environment>>> = Mutex::new(VecDeque::new());
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|known| known.source == *source);
        let environment = match known.and_then(|at| recent.remove(at)) {
            Some(known) => known,
            None => Arc::new(Self::new("", &source.toml, &source.wgsl)?),
        };
        recent.push_front(environment.clone());
        recent.truncate(MOST_REMEMBERED);
        Ok(environment)
    }
}
