//! A comparison, in words and as a table.

use leptos::prelude::*;
use rollick_core::compare::{Comparison, Summary};
use rollick_core::figure::Figure;

use super::controls::{headings, help, table};
use super::interval::{chance, interval, scale_of};
use super::state::Study;
use crate::state::Settings;
use crate::ui::coded;
use crate::ui::colours::of_term;
use crate::ui::download::download;

pub(super) fn verdict(comparison: &Comparison) -> AnyView {
    view! { <p class="study-verdict">{coded(&comparison.verdict)}</p> }.into_any()
}

/// What to beware of.
pub(super) fn cautions(comparison: &Comparison) -> AnyView {
    let caution = |warning: &String| view! { <p>{coded(warning)}</p> };
    let all = comparison.warnings.iter().map(caution).collect_view();
    view! { <div class="study-warning" hidden=comparison.warnings.is_empty()>{all}</div> }
        .into_any()
}

pub(super) fn report(comparison: &Comparison) -> AnyView {
    let estimates = |variant: &Summary| [variant.iqm, variant.mean, variant.median];
    let scale = scale_of(&Vec::from_iter(comparison.variants.iter().flat_map(estimates)));
    let numbers = numbers(comparison);
    let row = |(variant, number): (&Summary, &usize)| {
        let swatch = format!("3px solid var({})", of_term(*number));
        let (runs, is_best) = (variant.scores.len(), variant.is_best);
        let beaten = match variant.beaten {
            _ if is_best => "the best, by IQM".into_any(),
            Some(beaten) if variant.has_enough_runs() => chance(beaten),
            Some(_) => "too few seeds".into_any(),
            _ => "–".into_any(),
        };
        let failed = (variant.failed > 0).then(|| format!(", {} failed", variant.failed));
        let failed = failed.map(|text| view! { <span class="study-failed">{text}</span> });
        let cells = estimates(variant).map(
            |estimate| view! { <td>{interval(estimate, variant.has_intervals(), scale)}</td> },
        );
        view! { <tr class:best=is_best><th scope="row"><span class="legend-swatch" style:border-top=swatch></span>{variant.label.clone()}</th> <td>{runs} {failed}</td> {cells} <td>{beaten}</td></tr> }
    };
    let head = ["Variant", "Runs", "IQM", "Mean", "Median", "Beaten by the best"];
    let rows = comparison.variants.iter().zip(&numbers).map(row).collect_view();
    let pooled = comparison.is_pooled.then(|| {
        help("Each environment's scores are scaled from 0, its worst run, to 1, its best.")
    });
    let (settings, shown) = (Settings::get(), comparison.clone());
    let figure = Callback::new(move |()| {
        let title = settings.experiment.read().title();
        (Figure::Comparison(shown.clone(), numbers.clone()), format!("{title} comparison"))
    });

    view! {
        {verdict(comparison)}
        <div class="figure-bar">{download("the comparison", figure)}</div>
        {table("Comparison", headings(head.map(String::from).into()), rows.into_any())}
        {cautions(comparison)}
        {help("The last column is the probability of improvement: how often a run of the best beats a run of that row. A difference is clear only if its whole bar lies beyond the mark at 50%.")}
        {pooled}
    }
    .into_any()
}

/// The number that gives each row its colour. A variant of the sweep has its own, whichever others
/// are compared with it, and any other row has its place.
fn numbers(comparison: &Comparison) -> Vec<usize> {
    let results = Study::get().sweep.results.read_untracked();
    let labels = results.as_ref().map_or(&[][..], |results| &results.labels);
    let number = |variant: &Summary| {
        // A comparison may put the name of the sweep before a label.
        let is_its = |label: &String| {
            variant
                .label
                .strip_suffix(&**label)
                .is_some_and(|it| it.is_empty() || it.ends_with(": "))
        };
        labels.iter().position(is_its).unwrap_or(variant.entrants[0])
    };
    comparison.variants.iter().map(number).collect()
}
