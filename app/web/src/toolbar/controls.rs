//! The buttons that start and stop training.

use leptos::prelude::*;

use crate::places::Places;
use crate::state::{Engine, Settings, Training};
use crate::ui::is_first_click;

/// Train and Pause are one button, so that it keeps the focus. Away from the stage, it leaves the emphasis to
/// that place's own action.
#[component]
pub(super) fn Controls() -> impl IntoView {
    let (engine, training) = (Engine::get(), Training::get());
    let (settings, places) = (Settings::get(), Places::get());
    let is_halted = move || engine.is_halted() || settings.environment.read().external.is_some();
    let is_deaf = move || is_halted() || engine.adapter.read().is_none();
    let label = move || if training.is_on() { "Pause" } else { "Train" };
    let icon = move || if training.is_on() { "pause" } else { "play" };
    let toggle = move |event| match training.is_on() {
        _ if !is_first_click(&event) => {}
        true => training.pause(),
        false => training.start(),
    };
    let (restart, single_update) = (move |_| settings.restart(), move |_| training.single_update());

    view! {
        <button class="train" class:primary=move || places.shown().has_stage() data-icon=icon disabled=is_halted on:click=toggle>{label}</button>
        <button class="square quiet" data-icon="step" aria-label="One update" title="Train for one update" disabled=is_deaf on:click=single_update />
        <button class="square quiet" data-icon="restart" aria-label="Restart" title="Start over with the present settings" disabled=is_halted on:click=restart />
    }
}
