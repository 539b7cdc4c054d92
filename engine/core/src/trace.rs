//! Samples over the course of training, thinned so that it can go on without end.

use serde::{Deserialize, Serialize};

/// A point in training.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub updates: u32,
    /// Played by each run, on average.
    pub steps: u64,
    /// Spent on updates.
    pub seconds: f64,
}

impl Moment {
    /// The moment after `updates`, from others that are in order. Between two of them, and beyond the last,
    /// each update is taken to be as long as the next.
    pub fn among(known: impl Iterator<Item = Self>, updates: u32) -> Self {
        let (mut before, mut after) = (Self::default(), Self::default());
        for moment in known {
            (before, after) = (after, moment);
            if moment.updates >= updates {
                break;
            }
        }
        if after.updates < updates {
            before = Self::default();
        }
        let [gone, whole] = [updates, after.updates].map(|at| u128::from(at - before.updates));
        let more = u128::from(after.steps.saturating_sub(before.steps)) * gone / whole.max(1);
        let share = (gone as f64 / whole.max(1) as f64).min(1.0);
        let seconds = before.seconds + share * (after.seconds - before.seconds);
        Self { updates, steps: before.steps + more as u64, seconds }
    }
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

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.samples.iter_mut().map(|(_, sample)| sample)
    }

    pub fn latest(&self) -> Option<&T> {
        self.samples.last().map(|(_, sample)| sample)
    }

    pub fn get_mut(&mut self, updates: u32) -> Option<&mut T> {
        let place = self.samples.binary_search_by_key(&updates, |(at, _)| at.updates).ok()?;
        Some(&mut self.samples[place].1)
    }

    /// One from before the latest is left out, and one from the same update replaces it.
    pub fn push(&mut self, mut at: Moment, sample: T) {
        let last = self.samples.last().map(|(last, _)| *last);
        if last.is_some_and(|last| last.updates > at.updates) {
            return;
        }
        // A mean over the runs would fall when one that plays long episodes stops.
        at.steps = at.steps.max(last.unwrap_or_default().steps);
        if last.is_some_and(|last| last.updates == at.updates) {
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

    pub fn forget_after(&mut self, updates: u32) {
        self.samples.retain(|(at, _)| at.updates <= updates);
        self.held = self.stride;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(moments: impl IntoIterator<Item = u32>) -> Vec<u32> {
        let mut trace = Trace::new(512);
        moments
            .into_iter()
            .for_each(|updates| trace.push(Moment { updates, ..Moment::default() }, ()));
        trace.samples.iter().map(|(at, ())| at.updates).collect()
    }

    #[test]
    fn a_short_trace_keeps_each_moment_once() {
        assert_eq!(kept([0, 1, 1, 2, 3]), [0, 1, 2, 3]);
    }

    #[test]
    fn a_moment_lies_between_its_neighbours_or_follows_their_mean_pace() {
        let known =
            [(2, 10), (6, 90)].map(|(updates, steps)| Moment { updates, steps, seconds: 0.0 });
        let steps =
            [0, 1, 2, 3, 6, 8].map(|updates| Moment::among(known.into_iter(), updates).steps);
        assert_eq!(steps, [0, 5, 10, 30, 90, 120]);
    }

    #[test]
    fn a_long_trace_is_thinned_evenly_and_keeps_both_ends() {
        let kept = kept(0..=100_001);
        let (latest, earlier) = kept.split_last().unwrap();
        assert_eq!(*latest, 100_001);
        assert_eq!(earlier, (0..100_001).step_by(256).collect::<Vec<_>>());
    }
}
