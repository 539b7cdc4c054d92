//! How the returns of an evaluation's episodes are spread.

use serde::{Deserialize, Serialize};

use crate::order::Order;

const BINS: usize = 24;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Returns {
    pub low: f64,
    pub high: f64,
    /// The episodes in each of some equal bins from `low` to `high`. There is one bin if those are the same.
    pub counts: Vec<u32>,
    /// The mean return of the worst `tail_share` of the episodes, which is their CVaR.
    pub tail: f64,
    pub tail_share: f64,
}

impl Returns {
    /// There must be at least one return.
    pub fn new(mut returns: Vec<f64>, tail_share: f64) -> Self {
        returns.order_by(f64::total_cmp);
        let (low, high) = (returns[0], returns[returns.len() - 1]);
        let mut counts = vec![0; if low < high { BINS } else { 1 }];
        let last = counts.len() - 1;
        for one in &returns {
            counts[(((one - low) / (high - low) * BINS as f64) as usize).min(last)] += 1;
        }
        // The episode at the tail's edge counts for the part of it that lies within.
        let size = tail_share * returns.len() as f64;
        let within =
            |(rank, one): (usize, &f64)| (size - rank as f64).clamp(0.0, 1.0) * (one - low);
        let tail = low + returns.iter().enumerate().map(within).sum::<f64>() / size;
        Self { low, high, counts, tail, tail_share }
    }

    /// Such as "worst 10%".
    pub fn tail_name(&self) -> String {
        format!("worst {}%", (1000.0 * self.tail_share).round() / 10.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_is_the_mean_of_the_worst_share_with_a_part_of_the_episode_at_its_edge() {
        let tail = |share| Returns::new(vec![8.0, -16.0, 2.0, 0.0], share).tail;
        assert_eq!([0.1, 0.25, 0.5, 0.625, 1.0].map(tail), [-16.0, -16.0, -8.0, -6.0, -1.5]);
    }

    #[test]
    fn every_episode_is_in_one_bin_even_if_all_are_alike() {
        let Returns { counts, .. } = Returns::new(vec![0.0, 24.0, 0.5, 12.0], 0.1);
        assert_eq!([counts[0], counts[12], counts[23], counts.iter().sum()], [2, 1, 1, 4]);
        let alike = Returns::new(vec![0.1; 7], 0.025);
        assert_eq!(
            (alike.tail_name(), alike.tail, alike.counts),
            ("worst 2.5%".into(), 0.1, vec![7])
        );
    }
}
