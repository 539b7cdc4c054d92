//! The environment's keys, on the keyboard and as buttons to touch.

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use rollick_core::environment::Allowed;

use super::keys::{bindings, is_allowed, symbol};
use crate::stage::keyboard::is_for_the_stage;
use crate::state::Settings;

/// Keeps `down` up to date. The keyboard works anywhere on the page but in a field.
#[component]
pub(in crate::stage) fn Pad(
    down: RwSignal<Vec<String>>,
    allowed: RwSignal<Allowed>,
    on_press: impl Fn() + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let environment = StoredValue::new(untrack(|| Settings::get().environment.get()));
    let bindings = StoredValue::new(bindings(&environment.read_value()));
    let press = move |key: String| {
        if !down.read_untracked().contains(&key) {
            down.write().push(key);
            on_press();
        }
    };
    let release = move |key: &str| _ = down.try_update(|down| down.retain(|held| held != key));

    // Shift and Caps Lock change a letter's case.
    let bound = move |event: &KeyboardEvent| {
        let mut keys = bindings.get_value().into_iter().map(|(key, _)| key);
        keys.find(|key| key.eq_ignore_ascii_case(&event.key()))
    };
    let on_down = move |event: KeyboardEvent| {
        if let Some(key) = bound(&event).filter(|_| is_for_the_stage(&event)) {
            event.prevent_default();
            press(key);
        }
    };
    let on_up = move |event: KeyboardEvent| {
        if let Some(key) = bound(&event).filter(|key| down.read_untracked().contains(key)) {
            // Letting go of the space bar would press the button that has the focus.
            event.prevent_default();
            release(&key);
        }
    };
    let listeners = [
        window_event_listener(ev::keydown, on_down),
        window_event_listener(ev::keyup, on_up),
        // A key that is let go in another window is never heard of.
        window_event_listener(ev::blur, move |_| down.set(Vec::new())),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    let button = move |(key, does): (String, String)| {
        let (shown, key) = (symbol(&key), StoredValue::new(key));
        let is_down = move || down.read().contains(&key.read_value()).to_string();
        let is_barred = move || {
            (!is_allowed(&environment.read_value(), &key.read_value(), allowed.get())).to_string()
        };
        let lift = move |_| key.try_get_value().iter().for_each(|key| release(key));
        view! {
            <button aria-pressed=is_down aria-disabled=is_barred on:pointerdown=move |_| press(key.get_value()) on:pointerup=lift on:pointerleave=lift on:contextmenu=|event| event.prevent_default()>
                <kbd>{shown}</kbd> " " {does}
            </button>
        }
    };

    view! { <div class="pad">{bindings.get_value().into_iter().map(button).collect_view()}</div> }
}
