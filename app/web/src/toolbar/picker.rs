//! The choice of environment.

use std::sync::Arc;

use leptos::prelude::*;
use rollick_core::Environment;

use crate::store::Store;

/// Choosing an environment starts over with its preset.
#[component]
pub(super) fn EnvironmentPicker() -> impl IntoView {
    let store = Store::get();
    let choose = move |event| store.choose_environment(&event_target_value(&event));
    let option = move |environment: &'static Arc<Environment>| {
        let is_chosen = move || store.experiment.read().env.id == environment.id;
        view! {
            <option value=environment.id.as_str() prop:selected=is_chosen>
                {environment.name.as_str()}
            </option>
        }
    };
    let options = Environment::all().iter().map(option).collect_view();

    view! { <select aria-label="Environment" on:change=choose>{options}</select> }
}
