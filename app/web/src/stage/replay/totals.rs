//! What a whole episode scored and was paid.

use leptos::prelude::*;
use rollick_core::message::Step;
use rollick_core::number::significant;

use crate::state::Session;

#[component]
pub(super) fn EpisodeTotals(steps: RwSignal<Vec<Step>>) -> impl IntoView {
    let settings = Session::get().settings;
    let totals = move || {
        let (steps, prices) = (steps.read(), settings.read().as_ref()?.prices());
        // The steps of other settings are shown until their replay has come.
        steps.first().filter(|first| first.terms.len() == prices.len())?;
        let paid = |(index, (name, weight)): (usize, (String, f64))| {
            (name, f64::from(Step::sum(&steps, |step| step.terms[index])) * weight)
        };
        let terms = Vec::from_iter(prices.into_iter().enumerate().map(paid));
        let score = Step::sum(&steps, |step| step.score).into();
        let whole =
            [("Score".into(), score), ("Return".into(), terms.iter().map(|(_, paid)| paid).sum())];
        let entry = |(name, total): (String, f64)| view! { <span>{name} " " <strong>{significant(total, 3)}</strong></span> };
        let entries = whole.into_iter().chain(terms).map(entry).collect_view();
        Some(view! { <span>"In this episode:"</span> {entries} })
    };

    view! { <p class="legend" role="group" aria-label="Totals of the episode">{totals}</p> }
}
