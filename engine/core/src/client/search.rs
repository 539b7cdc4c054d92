//! How far a search has come.

use crate::Result;
use crate::compare::Comparison;
use crate::metrics::RunResult;
use crate::search::{Search, SearchState};

pub struct SearchProgress {
    pub search: Search,
    /// The starting point beside the winner on fresh seeds, once the search has finished.
    pub verdict: Option<Comparison>,
    /// The share of the present sweep's steps that have been played.
    pub(super) share_done: f64,
    /// The state when the engine opened its sweep. `search` has moved on before that sweep's last file comes.
    pub(super) opened_state: SearchState,
}

impl SearchProgress {
    pub(super) fn new(search: Search) -> Self {
        Self { opened_state: search.state(), search, verdict: None, share_done: 0.0 }
    }

    /// The steps of all its sweeps: those played so far, and the total.
    pub fn steps(&self) -> [u64; 2] {
        let (effort, start) = (self.search.effort, self.search.start());
        let generation = effort.population * effort.seeds;
        let present = if self.search.is_at_final() { 2 * effort.final_seeds } else { generation };
        let runs = self.search.generations.len() as f64 * f64::from(generation)
            + self.share_done * f64::from(present);
        let steps_per_run = (start.updates() * start.steps_per_update()) as f64;
        [runs, effort.runs() as f64].map(|runs| (runs * steps_per_run) as u64)
    }

    pub(super) fn note_opened(&mut self) {
        self.opened_state = self.search.state();
    }

    pub(super) fn advance(&mut self, results: &[RunResult]) -> Result<()> {
        self.search.advance(results).map(|()| self.share_done = 0.0)
    }
}
