//! The menu that puts a baseline in the place of the policy.

use leptos::prelude::*;

use crate::state::Baselines;

/// It is shown only if there are baselines. `chosen` is `None` for the policy.
#[component]
pub(crate) fn BaselineChoice(chosen: RwSignal<Option<String>>) -> impl IntoView {
    let names = Baselines::get().names;
    Effect::new(move || {
        if chosen.read().as_ref().is_some_and(|name| !names.read().contains(name)) {
            chosen.set(None);
        }
    });
    let option = move |name: String| {
        let text = if name.is_empty() { "The policy".into() } else { format!("Baseline {name}") };
        let value = name.clone();
        view! { <option value=value prop:selected=move || chosen.get().unwrap_or_default() == name>{text}</option> }
    };
    let options = move || [String::new()].into_iter().chain(names.get()).map(option).collect_view();
    let choose =
        move |event| chosen.set(Some(event_target_value(&event)).filter(|it| !it.is_empty()));

    view! {
        <Show when=move || !names.read().is_empty()>
            <select class="small baseline-choice" aria-label="Who plays" on:change=choose>{options}</select>
        </Show>
    }
}
