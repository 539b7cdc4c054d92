//! Where a policy would spend its time, by episodes that are stitched from a log's steps (Fonteneau and others, 2013).
//!
//! An estimate's error is the fit's error at those steps, summed over the horizon. They may be rare in the log, as a
//! balanced pendulum is among random ones, and a fit to the log as it stands would smooth them away.

use super::Transitions;

/// A stitch takes the nearest of some draws from a cell, which has at most this many steps unless all are the same.
const CELL: usize = 128;
const DRAWS: usize = 32;
/// A short log is stitched for longer than it is, so that chance adds little to the return.
const FEWEST_STITCHES: usize = 100_000;
/// What a squared difference in the action counts, beside one in an observation. A control takes time to tell, and
/// another choice may do anything.
const CONTROL_WEIGHT: f32 = 0.1;
const CHOICE_WEIGHT: f32 = 16.0;

impl Transitions {
    /// Finds `visits` and `stitched_return`. Each step is a logged one that is like the policy's from where the one
    /// before ended. An episode goes on with the chance `gamma`, which does the discounting.
    pub fn stitch(&mut self, gamma: f64, is_discrete: bool) {
        let mut weights = vec![1.0; self.widths[0] + self.widths[1]];
        weights[self.widths[0]..].fill(if is_discrete { CHOICE_WEIGHT } else { CONTROL_WEIGHT });
        let ((cells, leads_to), width) = (self.cells(&weights), weights.len());
        let mut rng = fastrand::Rng::with_seed(0);
        let (mut last, mut episodes, mut paid) = (None, 0.0, 0.0);
        self.visits.clear();
        for _ in 0..self.fitted.max(FEWEST_STITCHES) {
            let from = last.unwrap_or_else(|| rng.usize(self.fitted..self.rewards.len()));
            let (cell, wanted) = (&cells[leads_to[from]], &self.wanted(from)[from * width..]);
            let (mut nearest, mut row) = (f32::MAX, cell[0]);
            for _ in 0..DRAWS {
                let drawn = cell[rng.usize(..cell.len())];
                let inputs = weights.iter().zip(wanted).zip(&self.taken[drawn * width..]);
                let distance: f32 = inputs.map(|((weight, a), b)| weight * (a - b) * (a - b)).sum();
                if distance < nearest {
                    (nearest, row) = (distance, drawn);
                }
            }
            last = (!self.terminated[row] && rng.f64() < gamma).then_some(row);
            // The chance of an ending is counted, and not the ending, whose luck would be noise.
            episodes += if self.terminated[row] { 1.0 } else { 1.0 - gamma };
            paid += f64::from(self.rewards[row]);
            self.visits.push(row as u32);
        }
        self.visits.truncate(self.fitted);
        self.stitched_return = paid / f64::max(episodes, 1.0);
    }

    /// Where this row has the policy's step that follows it: a start has that in `chosen`.
    fn wanted(&self, row: usize) -> &[f32] {
        if row < self.fitted { &self.next } else { &self.chosen }
    }

    /// The leaves of a k-d tree over the logged steps, and for each row the leaf that holds the policy's next step.
    fn cells(&self, weights: &[f32]) -> (Vec<Vec<usize>>, Vec<usize>) {
        let width = weights.len();
        let (mut cells, mut leads_to) = (Vec::new(), vec![0; self.rewards.len()]);
        let mut unsplit =
            vec![(Vec::from_iter(0..self.fitted), Vec::from_iter(0..self.rewards.len()))];
        while let Some((rows, sources)) = unsplit.pop() {
            let Some((axis, middle)) = self.split(&rows, weights) else {
                sources.iter().for_each(|row| leads_to[*row] = cells.len());
                cells.push(rows);
                continue;
            };
            let mut halves = [(Vec::new(), Vec::new()), (Vec::new(), Vec::new())];
            let side = |values: &[f32], row: usize| {
                usize::from(f64::from(values[row * width + axis]) < middle)
            };
            rows.iter().for_each(|row| halves[side(&self.taken, *row)].0.push(*row));
            sources.iter().for_each(|row| halves[side(self.wanted(*row), *row)].1.push(*row));
            unsplit.extend(halves);
        }
        (cells, leads_to)
    }

    /// The input in which these rows vary most, and its mean. Some are below that and some are not.
    fn split(&self, rows: &[usize], weights: &[f32]) -> Option<(usize, f64)> {
        if rows.len() <= CELL {
            return None;
        }
        let (width, mut widest, mut split) = (weights.len(), 0.0, None);
        for (axis, weight) in weights.iter().enumerate() {
            let values = || rows.iter().map(|row| f64::from(self.taken[row * width + axis]));
            // Sums of equal singles are exact as doubles, so rows that are all the same have no spread.
            let mean = values().sum::<f64>() / rows.len() as f64;
            let spread: f64 = values().map(|value| (value - mean) * (value - mean)).sum();
            let spread = spread * f64::from(*weight);
            if spread > widest {
                (widest, split) = (spread, Some((axis, mean)));
            }
        }
        split
    }
}
