//! Keeps a map up to date with the policy, one request at a time.

use leptos::prelude::*;
use rollick_core::message::{Step, View, Viewed};

use super::grid::{Grid, typical};
use crate::store::Store;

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
    /// Each variable's median over the visits.
    pub(super) typical: Vec<f32>,
}

/// Surveys anew when what is wanted, the settings or the latest evaluation change.
pub(super) fn surveyed(wanted: Memo<Wanted>) -> RwSignal<Option<Survey>> {
    let (store, survey, is_busy) = (Store::get(), RwSignal::new(None), RwSignal::new(false));
    let (settings, evaluated) = (store.running_settings(), store.latest_evaluation());

    Effect::new(move |asked: Option<Option<_>>| {
        let (asked, now) = (asked.flatten(), Some((wanted.get(), settings.get(), evaluated.get())));
        if is_busy.get() || asked == now {
            return asked;
        }
        is_busy.set(true);
        let wanted = wanted.get();
        store.view(View::Visits, move |viewed| {
            if !survey.is_disposed() {
                let visits = if let Viewed::Visits(visits) = viewed { visits } else { Vec::new() };
                probe(store, wanted, visits, move |done| {
                    survey.try_set(done);
                    is_busy.try_set(false);
                });
            }
        });
        now
    });
    survey
}

fn probe(
    store: Store,
    wanted: Wanted,
    mut visits: Vec<Vec<f32>>,
    on_done: impl FnOnce(Option<Survey>) + 'static,
) {
    visits.retain(|visit| visit.iter().all(|number| number.is_finite()));
    if visits.is_empty() {
        return on_done(None);
    }
    let typical = typical(&visits);
    let states = wanted.grid.states(&visits, (!wanted.from_nearest).then_some(&typical));
    store.view(View::Probe { states }, move |viewed| match viewed {
        Viewed::Probe(cells) => on_done(Some(Survey { wanted, visits, cells, typical })),
        _ => on_done(None),
    });
}
