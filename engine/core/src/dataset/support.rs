//! How far a policy's actions stray from those that a log has tried in like states.

use super::Transitions;
use crate::order::Order;

const STATES: usize = 400;
const REFERENCES: usize = 20_000;
const NEIGHBOURS: usize = 24;
/// Actions this close are alike, whatever the log. 1 is half a control's range.
const LEAST_TOLERANCE: f32 = 0.1;
/// A logged action is within the tolerance of its neighbours' this often.
const USUAL: f32 = 0.95;

pub(super) struct Straying {
    pub(super) share: f32,
    pub(super) gap: f32,
}

fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// An action strays if no neighbour's is as near to it as one is to most logged actions. The gap from the logged action
/// alone would not do: any policy is far from a random log, which supports them all.
pub(super) fn straying(all: &Transitions, is_discrete: bool) -> Straying {
    let [seen, actions] = all.widths;
    let taken = Vec::from_iter(all.taken.chunks(seen + actions).take(all.fitted));
    let chosen = Vec::from_iter(all.chosen.chunks(seen + actions).take(all.fitted));
    // Two choices that differ do so in two flags.
    let scale = if is_discrete { 2.0 } else { actions as f32 };
    let apart = |a: &[f32], b: &[f32]| squared_distance(&a[seen..], &b[seen..]) / scale;

    let mut rng = fastrand::Rng::with_seed(0);
    let references = rng.choose_multiple(0..all.fitted, REFERENCES);
    let (mut of_log, mut of_policy) = (Vec::new(), Vec::new());
    for row in rng.choose_multiple(0..all.fitted, STATES) {
        let others = references.iter().filter(|other| **other != row).map(|other| taken[*other]);
        let distance = |other: &[f32]| squared_distance(&other[..seen], &taken[row][..seen]);
        let mut near = Vec::from_iter(others.map(|other| (distance(other), other)));
        let Some(last) = NEIGHBOURS.min(near.len()).checked_sub(1) else { continue };
        let mut distances = Vec::from_iter(near.iter().map(|(distance, _)| *distance));
        let reach = *distances.select_nth_unstable_by(last, f32::total_cmp).1;
        near.retain(|(distance, _)| *distance <= reach);
        let nearest = |action: &[f32]| {
            near.iter().map(|(_, other)| apart(action, other)).fold(f32::MAX, f32::min)
        };
        of_log.push(nearest(taken[row]));
        of_policy.push(nearest(chosen[row]).min(apart(chosen[row], taken[row])));
    }
    of_log.order_by(f32::total_cmp);
    let usual = of_log.get((USUAL * of_log.len() as f32) as usize).filter(|_| !is_discrete);
    let tolerance = usual.copied().unwrap_or_default().max(LEAST_TOLERANCE.powi(2));
    let strays = of_policy.iter().filter(|distance| **distance > tolerance).count();

    let gaps = taken.iter().zip(&chosen).map(|(a, b)| f64::from(apart(a, b)));
    let gap = (gaps.sum::<f64>() / all.fitted as f64) as f32;
    Straying {
        share: strays as f32 / of_policy.len().max(1) as f32,
        gap: if is_discrete { gap } else { gap.sqrt() },
    }
}
