//! Where a policy would spend its time, by episodes that are stitched from a log's steps (Fonteneau and others, 2013).
//!
//! An estimate's error is the fit's error at those steps, summed over the horizon. They may be rare in the log, as a
//! balanced pendulum is among random ones, and a fit to the log as it stands would smooth them away.

use super::Transitions;

/// A stitch picks among at most this many alike steps, or among all that are the same.
const ALIKE: usize = 12;

impl Transitions {
    /// As many rows as are fitted to, drawn from the policy's discounted occupancy. Each follows the one before, as a
    /// logged step that is like the policy's from where that one ended.
    pub fn visits(&self, gamma: f64) -> Vec<u32> {
        let (cells, leads_to) = self.cells();
        let mut rng = fastrand::Rng::with_seed(0);
        let mut from = None;
        let stitch = |_| {
            let alike = &cells
                [leads_to[from.unwrap_or_else(|| rng.usize(self.fitted..self.rewards.len()))]];
            let row = alike[rng.usize(..alike.len())];
            from = (!self.terminated[row] && rng.f64() < gamma).then_some(row);
            row as u32
        };
        (0..self.fitted).map(stitch).collect()
    }

    /// The leaves of a k-d tree over the logged steps, and for each row the leaf that holds the policy's next step.
    fn cells(&self) -> (Vec<Vec<usize>>, Vec<usize>) {
        let width = self.widths[0] + self.widths[1];
        let wanted = |row: usize| if row < self.fitted { &self.next } else { &self.chosen };
        let (mut cells, mut leads_to) = (Vec::new(), vec![0; self.rewards.len()]);
        let mut unsplit =
            vec![(Vec::from_iter(0..self.fitted), Vec::from_iter(0..self.rewards.len()))];
        while let Some((rows, sources)) = unsplit.pop() {
            let Some((axis, middle)) = self.split(&rows) else {
                sources.iter().for_each(|row| leads_to[*row] = cells.len());
                cells.push(rows);
                continue;
            };
            let mut halves = [(Vec::new(), Vec::new()), (Vec::new(), Vec::new())];
            let side = |values: &[f32], row: usize| {
                usize::from(f64::from(values[row * width + axis]) < middle)
            };
            rows.iter().for_each(|row| halves[side(&self.taken, *row)].0.push(*row));
            sources.iter().for_each(|row| halves[side(wanted(*row), *row)].1.push(*row));
            unsplit.extend(halves);
        }
        (cells, leads_to)
    }

    /// The input in which these rows vary most, and its mean. Some are below that and some are not.
    fn split(&self, rows: &[usize]) -> Option<(usize, f64)> {
        if rows.len() <= ALIKE {
            return None;
        }
        let (width, mut widest, mut split) = (self.widths[0] + self.widths[1], 0.0, None);
        for axis in 0..width {
            let values = || rows.iter().map(|row| f64::from(self.taken[row * width + axis]));
            // Sums of equal singles are exact as doubles, so rows that are all the same have no spread.
            let mean = values().sum::<f64>() / rows.len() as f64;
            let spread: f64 = values().map(|value| (value - mean) * (value - mean)).sum();
            if spread > widest {
                (widest, split) = (spread, Some((axis, mean)));
            }
        }
        split
    }
}
