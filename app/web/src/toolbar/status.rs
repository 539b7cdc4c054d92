//! The figures of training.

use leptos::prelude::*;
use rollick_core::metrics::Progress;
use rollick_core::number::{compact, grouped};

use crate::store::Store;

/// Steps, steps a second and the adapter. `data-steps` is a promise to outside scripts.
#[component]
pub(super) fn Status() -> impl IntoView {
    let store = Store::get();
    let steps = move || store.history.read().steps;
    let counter = move || format!("{} steps", grouped(steps()));
    let speed = move || store.progress.read().as_ref().and_then(describe_speed);
    let adapter = move || store.adapter.read().as_ref().map(|adapter| adapter.name.clone());

    view! {
        <p class="status">
            <span class="status-steps" data-steps=steps>{counter}</span>
            <span>{speed}</span>
            <span class="status-adapter">{adapter}</span>
        </p>
    }
}

fn describe_speed(progress: &Progress) -> Option<String> {
    let speed = progress.steps as f64 / progress.seconds;
    speed.is_finite().then(|| format!("{} steps/s", compact(speed)))
}
