//! Says what a map's colours mean.

use leptos::prelude::*;
use rollick_core::Environment;
use rollick_core::number::significant;

use super::shading::of_choice;
use crate::ui::colours::css;

pub(super) fn choice_legend(environment: &Environment) -> impl IntoView + use<> {
    let entry = |(index, name): (usize, &String)| {
        view! { <li><span class="legend-swatch map-swatch" style:background=css(of_choice(index)) /> {name.clone()}</li> }
    };
    view! { <ul class="legend">{environment.choices.keys().enumerate().map(entry).collect_view()}</ul> }
}

/// Evenly spaced colours, between the numbers at their two ends.
pub(super) fn ramp(colours: [u32; 9], ends: [f32; 2]) -> impl IntoView {
    let gradient = format!("linear-gradient(to right, {})", colours.map(css).join(", "));
    let [low, high] = ends.map(|end| significant(end.into(), 3));
    view! { <p class="map-scale muted figures">{low} <span style:background=gradient /> {high}</p> }
}
