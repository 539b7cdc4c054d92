//! The layout of the page.

use leptos::prelude::*;

use crate::address::{self, Address};
use crate::curves::Curves;
use crate::desktop;
use crate::keeping::DropZone;
use crate::lessons::Lesson;
use crate::media::Media;
use crate::notices::Notices;
use crate::setup::{self, Editing, Setup};
use crate::stage::Stage;
use crate::store::Store;
use crate::toolbar::Toolbar;

/// The toolbar over three columns: what is trained, the agents, and how they do.
#[component]
pub(crate) fn App() -> impl IntoView {
    let store = Store::connect();
    provide_context(store);
    provide_context(Media::watch());
    provide_context(Editing::new(store));
    address::follow(store);
    desktop::save_before_closing(store);
    let panels = Memo::new(move |_| Address { embed: store.embed.get(), ..Address::default() });
    let shows = move |panel| {
        move || {
            let parts = match panel {
                "controls" => return panels.read().shows(panel),
                "setup" => &setup::PANELS[..],
                _ => &[panel],
            };
            panels.read().shows(panel) && parts.iter().any(|part| store.lesson_shows(part))
        }
    };

    view! {
        <Toolbar has_controls=Signal::derive(shows("controls")) />
        <main class="columns" class:embedded=move || panels.read().embed.is_some()>
            <div class="column column-stage">
                <Lesson />
                <Notices />
                <Show when=shows("stage")><Stage /></Show>
            </div>
            <Show when=shows("setup")><div class="column column-setup"><Setup /></div></Show>
            <Show when=shows("curves")><div class="column column-curves"><Curves /></div></Show>
        </main>
        <DropZone />
    }
}
