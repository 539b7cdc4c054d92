//! The buttons that start and stop training.

use leptos::prelude::*;

use crate::store::Store;

/// Train and Pause are one button, so that it keeps the focus.
#[component]
pub(super) fn Controls() -> impl IntoView {
    let store = Store::get();
    let is_halted = move || store.is_halted();
    let label = move || if store.training.get() { "Pause" } else { "Train" };
    let icon = move || if store.training.get() { "pause" } else { "play" };
    let toggle =
        move |_| if store.training.get_untracked() { store.pause() } else { store.train() };
    let restart = move |_| store.restart();
    let single_update = move |_| store.single_update();
    let repeat = move |_| store.repeat();
    let set_speed = move |event| store.set_full_speed(event_target_checked(&event));

    view! {
        <div class="toolbar-group">
            <button class="primary" data-icon=icon disabled=is_halted on:click=toggle>
                {label}
            </button>
            <button disabled=is_halted on:click=single_update>"One update"</button>
            <button disabled=is_halted on:click=restart title="Start over with the present settings">
                "Restart"
            </button>
            <Show when=move || store.can_repeat()>
                <button disabled=is_halted on:click=repeat title="Train again with the same edits and answers at the same moments">
                    "Repeat"
                </button>
            </Show>
            <label class="check" title="Otherwise a fast GPU is held back, so that you can watch">
                <input
                    type="checkbox"
                    disabled=is_halted
                    prop:checked=store.full_speed
                    on:change=set_speed
                />
                "Full speed"
            </label>
        </div>
    }
}
