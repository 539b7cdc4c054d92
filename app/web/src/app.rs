//! The layout of the page.

use leptos::prelude::*;

use crate::address::{self, Address};
use crate::curves::Curves;
use crate::desktop;
use crate::keeping::DropZone;
use crate::media::Media;
use crate::notices::Notices;
use crate::setup::Setup;
use crate::stage::Stage;
use crate::store::Store;
use crate::toolbar::Toolbar;

/// The toolbar over three columns: what is trained, the agents, and how they do.
#[component]
pub(crate) fn App() -> impl IntoView {
    let store = Store::connect();
    provide_context(store);
    provide_context(Media::watch());
    address::follow(store);
    desktop::save_before_closing(store);
    let panels = Memo::new(move |_| Address { embed: store.embed.get(), ..Address::default() });
    let shows = move |panel| move || panels.read().shows(panel);

    view! {
        <Toolbar has_controls=Signal::derive(shows("controls")) />
        <main class="columns" class:embedded=move || panels.read().embed.is_some()>
            <div class="column column-stage">
                <Notices />
                <Show when=shows("stage")><Stage /></Show>
            </div>
            <Show when=shows("setup")><div class="column column-setup"><Setup /></div></Show>
            <Show when=shows("curves")><div class="column column-curves"><Curves /></div></Show>
        </main>
        <DropZone />
    }
}
