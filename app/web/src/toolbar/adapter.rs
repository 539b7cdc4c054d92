//! The desktop app's choice of an adapter.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;

use crate::browser::desktop::{adapters, choose_adapter};
use crate::browser::files::failed;
use crate::navigation::Closing;
use crate::state::{Engine, Refusal};

#[derive(Default, Deserialize)]
struct Adapters {
    names: Vec<String>,
    chosen: Option<usize>,
}

/// Choosing saves the run and loads the page anew, which then offers to resume.
#[component]
pub(super) fn AdapterChoice() -> impl IntoView {
    let (refusal, engine, closing) = (Refusal::get(), Engine::get(), Closing::get());
    let all = RwSignal::new(Adapters::default());
    spawn_local(async move {
        all.try_set(serde_wasm_bindgen::from_value(adapters().await).unwrap_or_default());
    });
    let choose = move |event| {
        let name = event_target_value(&event);
        closing.close(move || {
            spawn_local(async move {
                let chosen = choose_adapter(&name).await;
                refusal.set(chosen.map_err(failed("the choice could not be saved")).err());
            })
        });
    };
    let fastest = move || match (&*engine.adapter.read(), all.read().chosen) {
        (Some(adapter), None) => format!("Fastest: {}", adapter.name),
        _ => "The fastest".into(),
    };
    let options = move || {
        let Adapters { names, chosen } = &*all.read();
        let option = |(index, name): (usize, &String)| view! { <option selected=*chosen == Some(index)>{name.clone()}</option> };
        names.iter().enumerate().map(option).collect_view()
    };

    view! {
        <select class="small" aria-label="Adapter" on:change=choose>
            <option value="">{fastest}</option>
            {options}
        </select>
    }
}
