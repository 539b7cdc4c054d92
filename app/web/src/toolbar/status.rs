//! The figures of training.

use leptos::prelude::*;
use rollick_core::number::{compact, grouped};

use super::benchmark::Benchmark;
use crate::desktop::{AdapterChoice, is_desktop};
use crate::store::Store;

/// Steps, steps a second, time left and the adapter. `data-steps` is a promise to outside scripts.
#[component]
pub(super) fn Status() -> impl IntoView {
    let store = Store::get();
    let steps = move || store.history.read().now.steps;
    let counter = move || format!("{} steps", grouped(steps()));
    let speed = Memo::new(move |_| {
        store.history.track();
        store.speed.read_value().steps_per_second().filter(|_| store.training.get())
    });
    let rate = move || {
        let all_runs = speed.get()? * f64::from(store.experiment.read().seeds);
        Some(format!("{} steps/s", compact(all_runs)))
    };
    let left = move || {
        let last = store.history.read().steps_in_the_end(&store.experiment.read());
        Some(time_left(last.saturating_sub(steps()), speed.get()?))
    };
    let adapter = move || store.adapter.read().as_ref().map(|adapter| adapter.name.clone());
    let adapter = match is_desktop() {
        true => AdapterChoice.into_any(),
        false => view! { <span class="status-adapter" title=adapter>{adapter}</span> }.into_any(),
    };

    view! {
        <div class="status">
            <div>
                <span class="status-steps" data-steps=steps>{counter}</span>
                <span>{rate}</span>
                <span>{left}</span>
            </div>
            <div>
                {adapter}
                <Show when=move || store.embed.read().is_none()><Benchmark /></Show>
            </div>
        </div>
    }
}

fn time_left(steps: u64, steps_per_second: f64) -> String {
    match (steps as f64 / steps_per_second).ceil() {
        _ if steps == 0 => "until you pause".into(),
        seconds @ ..100.0 => format!("{seconds} s left"),
        seconds @ ..6_000.0 => format!("{:.0} min left", seconds / 60.0),
        seconds => format!("{} h left", compact(seconds / 3_600.0)),
    }
}
