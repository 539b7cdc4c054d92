//! Samples over the course of training, thinned so that it can go on without end.

use serde::{Deserialize, Serialize};

/// A point in training.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub steps: u64,
    /// Spent on updates.
    pub seconds: f64,
}

/// Evenly spread samples, from the very first to the very latest.
#[derive(Clone)]
pub struct Trace<T> {
    samples: Vec<(Moment, T)>,
    capacity: usize,
    /// One sample in this many is kept.
    stride: u64,
    /// How many samples the last place has held. It keeps the one that completes a stride.
    held: u64,
}

impl<T> Trace<T> {
    /// It holds from half of `capacity` to one more than it. That is rounded up to an even number.
    pub fn new(capacity: usize) -> Self {
        Self { samples: Vec::new(), capacity: capacity.next_multiple_of(2), stride: 1, held: 0 }
    }

    pub fn samples(&self) -> &[(Moment, T)] {
        &self.samples
    }

    pub fn latest(&self) -> Option<&T> {
        self.samples.last().map(|(_, sample)| sample)
    }

    pub fn push(&mut self, at: Moment, sample: T) {
        if self.samples.last().is_some_and(|(last, _)| last.steps == at.steps) {
            self.samples.pop();
        } else if self.samples.len() > 1 && self.held < self.stride {
            self.samples.pop();
            self.held += 1;
        } else {
            if self.samples.len() > self.capacity {
                self.samples = self.samples.drain(..).step_by(2).collect();
                self.stride *= 2;
            }
            self.held = 1;
        }
        self.samples.push((at, sample));
    }

    pub fn forget_after(&mut self, steps: u64) {
        self.samples.retain(|(at, _)| at.steps <= steps);
        self.held = self.stride;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(moments: impl IntoIterator<Item = u64>) -> Vec<u64> {
        let mut trace = Trace::new(512);
        moments.into_iter().for_each(|steps| trace.push(Moment { steps, seconds: 0.0 }, ()));
        trace.samples.iter().map(|(at, ())| at.steps).collect()
    }

    #[test]
    fn a_short_trace_keeps_each_moment_once() {
        assert_eq!(kept([0, 1, 1, 2, 3]), [0, 1, 2, 3]);
    }

    #[test]
    fn a_long_trace_is_thinned_evenly_and_keeps_both_ends() {
        let kept = kept(0..=100_001);
        let (latest, earlier) = kept.split_last().unwrap();
        assert_eq!(*latest, 100_001);
        assert_eq!(earlier, (0..100_001).step_by(256).collect::<Vec<_>>());
    }
}
