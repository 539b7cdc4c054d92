//! The bar across the top of the page.

mod adapter;
mod benchmark;
mod controls;
mod speed;
mod status;

use leptos::prelude::*;

use self::controls::Controls;
use self::status::Status;
use crate::browser::Address;
use crate::gallery::Gallery;
use crate::navigation::Location;
use crate::runs::RunDialogs;
use crate::state::Embed;
use crate::study::StudyDialog;
use crate::ui::Glossary;

/// What to train, the buttons that train it, and how far it has come.
#[component]
pub(crate) fn Toolbar(has_controls: Signal<bool>) -> impl IntoView {
    let (embed, location) = (Embed::get(), Location::get());
    let is_whole = move || !embed.is_on();
    let way_out = move || {
        let whole = move || Address { embed: None, ..location.address() }.url();
        view! { <a href=whole target="_blank" rel="noopener">"Open in full"</a> }
    };

    view! {
        <header class="toolbar">
            <div class="toolbar-group">
                <h1>"rollick"</h1>
                <Show when=is_whole fallback=way_out><Gallery /></Show>
            </div>
            <Show when=move || has_controls.get()><Controls /> <Status /></Show>
            <Show when=is_whole><RunDialogs><StudyDialog /> <Glossary /></RunDialogs></Show>
        </header>
    }
}
