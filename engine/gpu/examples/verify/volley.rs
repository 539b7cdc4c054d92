//! Self-play alone learns slime volleyball well enough to beat the scripted player.

use crate::training::train;
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[Check { name: "world-volley", run: beats_its_baseline }];

fn beats_its_baseline() -> Report {
    let claim = "The preset, which trains by self-play, wins more points than `header`";
    Report::new(claim.into(), train("env = 'volley'"), |trained, run| {
        let score = trained.last(run).score;
        (figure(score), score > 0.0)
    })
}
