//! What the page has only in the desktop app, through `js/desktop.ts`.

use leptos::ev::Custom;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::files::failed;
use crate::store::Store;

pub(crate) fn is_desktop() -> bool {
    base().is_some()
}

/// The app's window waits for the run to be kept. A browser's tab cannot, so it asks the user.
pub(crate) fn save_before_closing(store: Store) {
    window_event_listener(leptos::ev::beforeunload, move |event| {
        if !is_desktop() && store.would_lose_work() {
            event.prevent_default();
        }
    });
    window_event_listener(Custom::<web_sys::Event>::new("rollick-close"), move |_| {
        store.leave(quit)
    });
}

#[derive(Default, Deserialize)]
struct Adapters {
    names: Vec<String>,
    chosen: Option<usize>,
}

/// Choosing saves the run and loads the page anew, which then offers to resume.
#[component]
pub(crate) fn AdapterChoice() -> impl IntoView {
    let (store, all) = (Store::get(), RwSignal::new(Adapters::default()));
    spawn_local(async move {
        all.try_set(serde_wasm_bindgen::from_value(adapters().await).unwrap_or_default());
    });
    let choose = move |event| {
        let name = event_target_value(&event);
        store.leave(move || {
            spawn_local(async move {
                store.refusal.set(
                    choose_adapter(&name)
                        .await
                        .map_err(failed("the choice could not be saved"))
                        .err(),
                );
            })
        });
    };
    let fastest = move || match (&*store.adapter.read(), all.read().chosen) {
        (Some(adapter), None) => format!("Fastest: {}", adapter.name),
        _ => "The fastest".into(),
    };
    let options = move || {
        let Adapters { names, chosen } = &*all.read();
        let option = |(index, name): (usize, &String)| view! { <option selected=*chosen == Some(index)>{name.clone()}</option> };
        names.iter().enumerate().map(option).collect_view()
    };

    view! {
        <select class="small status-adapter" aria-label="Adapter" on:change=choose>
            <option value="">{fastest}</option>
            {options}
        </select>
    }
}

#[wasm_bindgen(js_namespace = ["widgets", "desktop"])]
extern "C" {
    /// The address that links point to. A browser has none, since there they point to the page.
    pub(crate) fn base() -> Option<String>;

    async fn adapters() -> JsValue;

    #[wasm_bindgen(catch, js_name = chooseAdapter)]
    async fn choose_adapter(name: &str) -> Result<(), JsValue>;

    fn quit();
}
