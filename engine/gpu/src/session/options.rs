//! What a host asks of the engine as a whole.

use super::Simulators;
use crate::runtime::adapter::{Choice, Wanted};

/// How the engine serves one host.
#[derive(Clone, Default)]
pub struct Options {
    /// Keep checkpoints, for `Command::Rewind` and for replays of older policies.
    pub checkpoints: bool,
    /// Send `Event::Saved` every few seconds of training, unasked.
    pub saves: bool,
    /// Leave `world` drawings empty, which saves compiling them.
    pub headless: bool,
    /// Compile nothing for training, and evaluate nothing, until training is asked for.
    pub only_views: bool,
    /// With `only_views`, still take up the experiment's log, for views of that.
    pub views_log: bool,
    /// Ask for WebGPU's default limits, not the adapter's best.
    pub default_limits: bool,
    /// Hand out no work behind an evaluation, so that the host's answer to it takes effect at that very update.
    pub waits_at_evaluations: bool,
    /// The adapter to open.
    pub adapter: Choice,
    /// They step an experiment's external environment, one run at a time.
    pub simulators: Option<Simulators>,
}

impl Options {
    /// What the page needs, wherever its engine runs.
    pub const PAGE: Self = Self {
        checkpoints: true,
        saves: true,
        headless: false,
        only_views: false,
        views_log: false,
        default_limits: false,
        waits_at_evaluations: false,
        adapter: Choice { wanted: Wanted::Any, needs_gpu: false },
        simulators: None,
    };

    pub(super) fn needs_log(&self) -> bool {
        !self.only_views || self.views_log
    }
}
