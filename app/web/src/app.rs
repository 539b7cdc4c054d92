//! The layout of the page.

use leptos::prelude::*;

use crate::curves::Curves;
use crate::media::Media;
use crate::notices::Notices;
use crate::setup::Setup;
use crate::stage::Stage;
use crate::store::Store;
use crate::toolbar::Toolbar;

/// The toolbar over three columns: what is trained, the agents, and how they do.
#[component]
pub(crate) fn App() -> impl IntoView {
    provide_context(Store::connect());
    provide_context(Media::watch());

    view! {
        <Toolbar />
        <main class="columns">
            <div class="column column-stage">
                <Notices />
                <Stage />
            </div>
            <div class="column column-setup">
                <Setup />
            </div>
            <div class="column column-curves">
                <Curves />
            </div>
        </main>
    }
}
