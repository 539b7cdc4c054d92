//! The buttons that start and stop training.

use leptos::prelude::*;

use crate::state::{Engine, Settings, Training};

/// Train and Pause are one button, so that it keeps the focus.
#[component]
pub(super) fn Controls() -> impl IntoView {
    let (engine, training, settings) = (Engine::get(), Training::get(), Settings::get());
    let is_halted = move || engine.is_halted();
    let label = move || if training.is_on() { "Pause" } else { "Train" };
    let icon = move || if training.is_on() { "pause" } else { "play" };
    let toggle = move |_| if training.is_on() { training.pause() } else { training.start() };
    let (restart, repeat) = (move |_| settings.restart(), move |_| settings.repeat());
    let single_update = move |_| training.single_update();

    let set_speed = move |event| training.set_full_speed(event_target_checked(&event));

    view! {
        <div class="toolbar-group">
            <button class="primary" data-icon=icon disabled=is_halted on:click=toggle>
                {label}
            </button>
            <button disabled=is_halted on:click=single_update>"One update"</button>
            <button disabled=is_halted on:click=restart title="Start over with the present settings">
                "Restart"
            </button>
            <Show when=move || settings.can_repeat()>
                <button disabled=is_halted on:click=repeat title="Train again with the same edits and answers at the same moments">
                    "Repeat"
                </button>
            </Show>
            <label class="check" title="Otherwise a fast GPU is held back, so that you can watch">
                <input type="checkbox" disabled=is_halted prop:checked=move || training.is_full_speed() on:change=set_speed />
                "Full speed"
            </label>
        </div>
    }
}
