//! The bar across the top of the page.

mod benchmark;
mod controls;
mod status;

use leptos::prelude::*;

use self::controls::Controls;
use self::status::Status;
use crate::address::Address;
use crate::gallery::Gallery;
use crate::glossary::Glossary;
use crate::keeping::Keeping;
use crate::store::Store;
use crate::study::Study;

/// What to train, the buttons that train it, and how far it has come.
#[component]
pub(crate) fn Toolbar(has_controls: Signal<bool>) -> impl IntoView {
    let store = Store::get();
    let is_whole = move || store.embed.read().is_none();
    let way_out = move || {
        let whole = move || Address { embed: None, ..store.address() }.url();
        view! { <a href=whole target="_blank" rel="noopener">"Open in full"</a> }
    };

    view! {
        <header class="toolbar">
            <div class="toolbar-group">
                <h1>"rollick"</h1>
                <Show when=is_whole fallback=way_out><Gallery /></Show>
            </div>
            <Show when=move || has_controls.get()><Controls /> <Status /></Show>
            <Show when=is_whole><Keeping><Study /> <Glossary /></Keeping></Show>
        </header>
    }
}
