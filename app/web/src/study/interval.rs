//! An estimate, drawn with its interval.

use leptos::prelude::*;
use rollick_core::number::significant;
use rollick_core::statistics::Estimate;

/// The ends of a scale that holds all of these.
pub(super) fn scale_of(estimates: &[Estimate]) -> [f64; 2] {
    let widen = |[low, high]: [f64; 2], one: &Estimate| [low.min(one.low), high.max(one.high)];
    estimates.iter().fold([f64::NAN; 2], widen)
}

/// For a value whose interval is not known.
pub(super) fn point(value: f64) -> Estimate {
    Estimate { value, low: value, high: value }
}

/// The bar only repeats the text. Without `has_interval`, there is a dot and one number.
pub(super) fn interval(estimate: Estimate, has_interval: bool, scale: [f64; 2]) -> AnyView {
    let text = if has_interval { estimate.describe() } else { significant(estimate.value, 4) };
    bar(estimate, scale, text, "interval")
}

/// On a scale from never to always, with even odds marked.
pub(super) fn chance(estimate: Estimate) -> AnyView {
    bar(estimate, [0.0, 1.0], estimate.describe_chance(), "interval interval-chance")
}

pub(super) fn bar(
    estimate: Estimate,
    [from, to]: [f64; 2],
    text: String,
    class: &'static str,
) -> AnyView {
    let share = |number: f64| if to > from { (number - from) / (to - from) } else { 0.5 };
    let [low, value, high] = [estimate.low, estimate.value, estimate.high]
        .map(|number| format!("{:.1}%", 100.0 * share(number)));
    view! { <div class=class><span style:--low=low style:--value=value style:--high=high></span> {text}</div> }.into_any()
}
