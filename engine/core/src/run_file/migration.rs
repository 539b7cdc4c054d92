//! Brings what an earlier release wrote up to date.

use super::RunFile;
use crate::metrics::PLAYED_SHARE;

impl RunFile {
    /// A file of `grpo` or `es` with no count of played steps has counted its lanes' waiting too. Its metrics
    /// tell each update's share that was played, and one that thinning has left out takes the next one's.
    pub(super) fn count_played_steps(&mut self) {
        let is_counted = self.manifest.runs.iter().any(|run| run.account.played.is_some());
        if is_counted || !self.experiment.learner.kind.is_episodic() {
            return;
        }
        let most = self.experiment.steps_per_update() as f64;
        // For each run: its latest update with a share, its steps by then, and that share.
        let mut latest = vec![(0, 0, 0.0); self.manifest.runs.len()];
        for entry in &mut self.metrics {
            for row in &mut entry.rows {
                let (updates, steps, share) = latest[row.run as usize];
                let own = row.measures.get(PLAYED_SHARE).copied();
                let each = (most * f64::from(own.unwrap_or(share))).round() as u64;
                row.steps =
                    steps + each.saturating_mul(entry.at.updates.saturating_sub(updates).into());
                if let Some(share) = own {
                    latest[row.run as usize] = (entry.at.updates, row.steps, share);
                }
            }
            entry.merge(Vec::new());
        }
        for (run, (_, steps, _)) in self.manifest.runs.iter_mut().zip(latest) {
            run.account.played = Some(steps);
        }
    }
}
