//! The choices that hold for every curve.

use leptos::prelude::*;
use rollick_core::number::compact;

use super::Pinned;
use super::measures::Axis;
use crate::state::Session;
use crate::ui::{Zoom, menu};

#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub(super) axis: RwSignal<Axis>,
    pub(super) smoothing: RwSignal<f64>,
    pub(super) zoom: Zoom,
}

#[component]
pub(super) fn OptionsBar(options: Options) -> impl IntoView {
    let (session, pinned) = (Session::get(), Pinned::get());
    let Options { axis, smoothing, zoom } = options;
    let axes = [(Axis::Steps, "By steps"), (Axis::Seconds, "By seconds")];
    let set_axis = move |chosen| {
        axis.set(chosen);
        zoom.set(None);
    };
    let smooth = move |event| smoothing.set(event_target_value(&event).parse().unwrap_or(0.0));
    let zoom_out = move |[from, to]: [String; 2]| view! { <button class="small" on:click=move |_| zoom.set(None)>{format!("Zoom out of {from} to {to}")}</button> };
    let zoomed = move || zoom.get().map(|ends| zoom_out(ends.map(compact)));
    let toggle_pin = move |_| if pinned.is_set() { pinned.clear() } else { pinned.pin() };
    let has_nothing_to_pin = move || !pinned.is_set() && session.steps() == 0;
    let pin_help = move || match &*pinned.run.read() {
        Some((title, _)) => format!("Pinned: {title}"),
        None => "Keep these curves, to compare the next run with".into(),
    };

    view! {
        <div class="bar curve-options" role="group" aria-label="Curves">
            {menu("Axis", axes, move || axis.get(), set_axis)}
            <label class="check grows">
                "Smooth"
                <input class="grows" type="range" min="0" max="0.95" step="0.05" value="0" on:input=smooth />
            </label>
            <button class="small" title=pin_help disabled=has_nothing_to_pin on:click=toggle_pin>
                {move || if pinned.is_set() { "Unpin" } else { "Pin" }}
            </button>
            {zoomed}
        </div>
    }
}
