//! The choices that hold for every curve.

use leptos::prelude::*;
use rollick_core::number::compact;

use super::chart::Zoom;
use super::measures::Axis;
use crate::store::Store;

#[derive(Clone, Copy)]
pub(super) struct Options {
    pub(super) axis: RwSignal<Axis>,
    pub(super) smoothing: RwSignal<f64>,
    pub(super) zoom: Zoom,
}

impl Options {
    pub(super) fn new() -> Self {
        Self {
            axis: RwSignal::new(Axis::Steps),
            smoothing: RwSignal::new(0.0),
            zoom: Zoom::default(),
        }
    }
}

#[component]
pub(super) fn OptionsBar(options: Options) -> impl IntoView {
    let (store, Options { axis, smoothing, zoom }) = (Store::get(), options);
    let set_axis = move |event| {
        axis.set(if event_target_value(&event) == "seconds" { Axis::Seconds } else { Axis::Steps });
        zoom.set(None);
    };
    let smooth = move |event| smoothing.set(event_target_value(&event).parse().unwrap_or(0.0));
    let zoomed = move || {
        let [from, to] = zoom.get()?.map(compact);
        Some(
            view! { <button class="small" on:click=move |_| zoom.set(None)>{format!("Zoom out of {from} to {to}")}</button> },
        )
    };
    let pinned =
        move || store.pinned.read().as_ref().map(|pinned| format!("Pinned: {}", pinned.title));
    let is_pinned = move || store.pinned.read().is_some();
    let toggle_pin = move |_| if untrack(is_pinned) { store.pinned.set(None) } else { store.pin() };
    let has_nothing_to_pin = move || !is_pinned() && store.history.read().now.steps == 0;
    let pin_help =
        move || pinned().unwrap_or("Keep these curves, to compare the next run with".into());

    view! {
        <div class="bar curve-options" role="group" aria-label="Curves">
            <select class="small" aria-label="Axis" on:change=set_axis>
                <option value="steps">"By steps"</option>
                <option value="seconds">"By seconds"</option>
            </select>
            <label class="check grows">
                "Smooth"
                <input class="grows" type="range" min="0" max="0.95" step="0.05" value="0" on:input=smooth />
            </label>
            <button class="small" title=pin_help disabled=has_nothing_to_pin on:click=toggle_pin>
                {move || if is_pinned() { "Unpin" } else { "Pin" }}
            </button>
            {zoomed}
        </div>
    }
}
