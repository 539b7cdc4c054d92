//! The policy, sampled over a grid of states.

use std::sync::Arc;

use rollick_core::message::{Step, View, Viewed};

use super::grid::{Grid, typical};
use crate::state::Session;

/// What is to be mapped.
#[derive(Clone, PartialEq)]
pub(super) struct Wanted {
    pub(super) grid: Grid,
    /// The other variables come from the nearest visit, and not from the typical one.
    pub(super) from_nearest: bool,
}

pub(super) struct Survey {
    pub(super) wanted: Wanted,
    pub(super) visits: Vec<Vec<f32>>,
    pub(super) cells: Vec<Step>,
    /// For each cell, whether its other variables are a guess, since it is far from every visit.
    pub(super) guesses: Vec<bool>,
    /// Each variable's median over the visits.
    pub(super) typical: Vec<f32>,
}

pub(super) async fn survey(session: Session, mut wanted: Wanted) -> Option<Arc<Survey>> {
    let Ok(Viewed::Visits(mut visits)) = session.viewed(View::Visits).await else { return None };
    visits.retain(|visit| visit.iter().all(|number| number.is_finite()));
    let typical = (!visits.is_empty()).then(|| typical(&visits))?;
    let is_finite = session.environment()?.finite.is_some();
    if is_finite {
        wanted.grid.crop_to(&visits);
    }
    let mut states = wanted.grid.states(&visits, (!wanted.from_nearest).then_some(&typical));
    if is_finite {
        states.iter_mut().flatten().for_each(|value| *value = value.round());
    }
    let Ok(Viewed::Probe(cells)) = session.viewed(View::Probe { states }).await else {
        return None;
    };
    let is_guess = |is_reached: bool| wanted.from_nearest && !is_finite && !is_reached;
    let guesses = wanted.grid.reached(&visits).into_iter().map(is_guess).collect();
    Some(Survey { wanted, visits, cells, guesses, typical }.into())
}
