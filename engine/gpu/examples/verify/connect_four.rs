//! Self-play alone learns to beat random moves, and a search, at Connect Four.

use rollick_core::message::{View, Viewed};
use rollick_core::scores::EpisodeSet;

use crate::training::{SEEDS, parse, train_and_view};
use crate::{Check, Report};

pub(crate) const CHECKS: &[Check] = &[Check { name: "world-connect-four", run: wins }];

/// A draw counts as no win. Neither the score nor whom it is against reaches the weights.
const COUNTING_WINS: &str = "env = 'connect-four'\nscore.expr = 'won'
    agents.evaluate_against = 'random'\nevaluation = { every = 1000, episodes = 2000 }";

/// An edit after the last update seats the search, for the view alone.
fn wins() -> Report {
    let update = parse(COUNTING_WINS).updates();
    let edit = format!("\n[[edit]]\nupdate = {update}\nset.agents.evaluate_against = 'search'");
    let fresh = View::Evaluations(vec![EpisodeSet::fresh(1); SEEDS.len()]);
    let trained = train_and_view(&(COUNTING_WINS.to_owned() + &edit), Some(fresh));
    let claim = "Of 2,000 games, wins 95% against random moves, and over half against a search two moves deep";
    Report::new(claim.into(), trained, |trained, run| {
        let Viewed::Evaluations(all) = &trained.viewed[0] else { panic!("it was refused") };
        let search = all[run].as_ref().expect("every step is defined").evaluation.mean.score;
        let random = trained.last(run).score;
        (format!("{:.1}%, {:.1}%", 100.0 * random, 100.0 * search), random >= 0.95 && search > 0.5)
    })
}
