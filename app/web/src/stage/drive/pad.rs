//! The environment's keys, on the keyboard and as buttons to touch.

use std::slice;

use leptos::prelude::*;
use rollick_core::environment::Allowed;

use super::held::Held;
use super::keys::{self, bindings, is_allowed, symbol};
use crate::state::Settings;

/// Keeps `down` up to date.
#[component]
pub(in crate::stage) fn Pad(
    down: RwSignal<Vec<String>>,
    allowed: RwSignal<Allowed>,
    on_press: impl Fn() + Copy + Send + Sync + 'static,
) -> impl IntoView {
    let environment = StoredValue::new(untrack(|| Settings::get().environment.get()));
    let held = Held::listen(&environment.read_value(), down, Callback::new(move |()| on_press()));

    let button = move |(key, does): (String, String)| {
        let (shown, key) = (symbol(&key), StoredValue::new(key));
        let is_down = move || keys::held(&key.read_value(), &down.read()).is_some().to_string();
        let is_barred = move || {
            (!is_allowed(
                &environment.read_value(),
                slice::from_ref(&key.read_value()),
                allowed.get(),
            ))
            .to_string()
        };
        let lift = move |_| key.try_get_value().iter().for_each(|key| held.release(key));
        view! {
            <button aria-pressed=is_down aria-disabled=is_barred on:pointerdown=move |_| held.press(key.get_value()) on:pointerup=lift on:pointerleave=lift on:contextmenu=|event| event.prevent_default()>
                <kbd>{shown}</kbd> " " {does}
            </button>
        }
    };

    view! { <div class="pad">{bindings(&environment.read_value()).into_iter().map(button).collect_view()}</div> }
}
