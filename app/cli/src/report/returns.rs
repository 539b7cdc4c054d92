//! How the returns of each run's latest evaluation are spread, and their tail.

use rollick_core::Experiment;
use rollick_core::metrics::{Outcome, RunResult};
use rollick_core::number::significant;
use rollick_core::returns::Returns;

use crate::{Result, output};

const BARS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub(super) fn of(run: &Outcome) -> Option<&Returns> {
    run.evaluation.as_ref()?.0.returns.as_ref()
}

/// A bin with a single episode still shows, since the rare ones are what this is for.
fn histogram(counts: &[u32]) -> String {
    let most = counts.iter().copied().fold(1, u32::max);
    counts.iter().map(|count| BARS[(8 * count).div_ceil(most) as usize]).collect()
}

pub(super) fn print(experiment: &Experiment, runs: &[RunResult]) -> Result<()> {
    let is_sweep = !experiment.sweep.is_empty();
    let row = |RunResult { run, outcome, .. }: &RunResult| {
        let returns = of(outcome)?;
        let [low, high, tail] =
            [returns.low, returns.high, returns.tail].map(|it| significant(it, 4));
        let name = if is_sweep { *run } else { outcome.seed };
        let tail = format!("{tail}, the mean of the {}", returns.tail_name());
        Some(vec![name.to_string(), low, format!("|{}|", histogram(&returns.counts)), high, tail])
    };
    let rows = Vec::from_iter(runs.iter().filter_map(row));
    if rows.is_empty() {
        return Ok(());
    }
    let name = if is_sweep { "run" } else { "seed" };
    output::print_table([name, "lowest", "returns", "highest", "tail"], rows)?;
    output::print("")
}

#[cfg(test)]
mod tests {
    #[test]
    fn one_episode_in_a_thousand_has_a_bar_and_an_empty_bin_has_none() {
        assert_eq!(super::histogram(&[1, 0, 500, 1000]), "▁ ▄█");
    }
}
