//! A comparison, in words and as a table.

use leptos::prelude::*;
use rollick_core::compare::{Comparison, Summary};
use rollick_core::message::Export;

use super::controls::{figure_button, headings, help, table};
use super::interval::{chance, interval, scale_of};

/// The sentence, and what to beware of.
pub(super) fn verdict(comparison: &Comparison) -> AnyView {
    let warning =
        |warning: &String| view! { <p class="study-warning">{warning.replace('`', "")}</p> };
    view! {
        <p class="study-verdict">{comparison.verdict.clone()}</p>
        {comparison.warnings.iter().map(warning).collect_view()}
    }
    .into_any()
}

pub(super) fn report(comparison: &Comparison) -> AnyView {
    let estimates = |variant: &Summary| [variant.iqm, variant.mean, variant.median];
    let scale = scale_of(&Vec::from_iter(comparison.variants.iter().flat_map(estimates)));
    let row = |variant: &Summary| {
        let (runs, is_best) = (variant.scores.len(), variant.is_best);
        let beaten = match variant.beaten {
            _ if is_best => "the best, by IQM".into_any(),
            Some(beaten) if runs > 1 => chance(beaten),
            _ => "–".into_any(),
        };
        let failed = (variant.failed > 0).then(|| format!(", {} failed", variant.failed));
        let failed = failed.map(|text| view! { <span class="study-failed">{text}</span> });
        let cells = estimates(variant)
            .map(|estimate| view! { <td>{interval(estimate, runs > 1, scale)}</td> });
        view! { <tr class:best=is_best><th scope="row">{variant.label.clone()}</th> <td>{runs} {failed}</td> {cells} <td>{beaten}</td></tr> }
    };
    let head = ["Variant", "Runs", "IQM", "Mean", "Median", "Beaten by the best"];
    let rows = comparison.variants.iter().map(row).collect_view();
    let pooled = comparison.is_pooled.then(|| {
        help("Each environment's scores are scaled from 0, its worst run, to 1, its best.")
    });

    view! {
        {verdict(comparison)}
        {table("Comparison", headings(head.map(String::from).into()), rows.into_any())}
        {help("The last column is the probability of improvement: how often a run of the best beats a run of that row. A difference is clear only if its whole bar lies beyond the mark at 50%.")}
        {pooled}
        {figure_button(Export::ComparisonPlot(comparison.clone()), "-comparison.png")}
    }
    .into_any()
}
