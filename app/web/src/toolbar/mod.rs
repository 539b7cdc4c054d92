//! The bar across the top of the page.

mod controls;
mod status;

use leptos::prelude::*;

use self::controls::Controls;
use self::status::Status;
use crate::gallery::Gallery;

/// What to train, the buttons that train it, and how far it has come.
#[component]
pub(crate) fn Toolbar() -> impl IntoView {
    view! {
        <header class="toolbar">
            <div class="toolbar-group">
                <h1>"rollick"</h1>
                <Gallery />
            </div>
            <Controls />
            <Status />
        </header>
    }
}
