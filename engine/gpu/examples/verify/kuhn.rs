//! Self-play comes close to an equilibrium of Kuhn poker.

use rollick_core::metrics::EXPLOITABILITY;

use crate::training::train;
use crate::{Check, Report, figure};

pub(crate) const CHECKS: &[Check] = &[Check { name: "world-kuhn", run: exploitability }];

fn exploitability() -> Report {
    let claim = "An exact exploitability of at most 0.03".into();
    Report::new(claim, train("env = 'kuhn'"), |trained, run| {
        let found = trained.metrics[run].measures[EXPLOITABILITY];
        (figure(found), found <= 0.03)
    })
}
