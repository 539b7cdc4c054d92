//! Terms that pay for going where training has seldom been.

use crate::number::rounded;
use crate::{Environment, Error, Experiment, Plan, Result};

/// A first novelty term cuts each of two ranges into about this many cells.
const USUAL_CELLS: f64 = 20.0;

impl Environment {
    /// The text of a novelty term to start from, which counts visits over the policy map.
    pub fn usual_cells(&self) -> String {
        let shown = self.map_axes().into_iter().filter_map(|axis| self.state.get_index(axis));
        let mut values =
            Vec::from_iter(shown.filter(|(_, value)| !value.hidden).map(|(name, value)| {
                let width = rounded(f64::from(value.range[1] - value.range[0]) / USUAL_CELLS, 1);
                if self.finite.is_some() { name.clone() } else { format!("{name} / {width}") }
            }));
        values.dedup();
        if values.is_empty() { "t".into() } else { values.join(", ") }
    }
}

impl Experiment {
    /// What each novelty term counts visits by, in order.
    pub fn novelties(&self) -> impl Iterator<Item = &str> {
        self.reward.values().filter_map(|term| term.novelty.as_deref())
    }

    pub fn counts_visits(&self) -> bool {
        self.novelties().next().is_some()
    }

    /// Where it is that no term can pay for novelty, if none can here.
    pub fn novelty_obstacle(&self) -> Option<&'static str> {
        match self.agents {
            Some(_) => Some("in a game, where one seat's steps alone would be counted"),
            None => self.has_log().then_some("beside a log, whose steps no policy can change"),
        }
    }

    /// Whether training changes what the same step is paid.
    pub fn has_changing_reward(&self) -> bool {
        self.counts_visits() || self.learns_reward()
    }
}

impl Plan {
    pub(super) fn check_novelty(&self) -> Result<()> {
        let found = self.experiment.reward.iter().find(|(_, term)| term.novelty.is_some());
        let Some((name, _)) = found else { return Ok(()) };
        let Some(obstacle) = self.experiment.novelty_obstacle() else { return Ok(()) };
        Err(Error::new(format!("reward term `{name}` cannot pay for novelty {obstacle}"))
            .with_help("remove that term")
            .at(["reward", name])
            .blaming_key())
    }
}
