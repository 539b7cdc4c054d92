//! The bar across the top of the page.

mod controls;
mod picker;
mod status;

use leptos::prelude::*;

use self::controls::Controls;
use self::picker::Picker;
use self::status::Status;

/// What to train, the buttons that train it, and how far it has come.
#[component]
pub(crate) fn Toolbar() -> impl IntoView {
    view! {
        <header class="toolbar">
            <div class="toolbar-group">
                <h1>"rollick"</h1>
                <Picker />
            </div>
            <Controls />
            <Status />
        </header>
    }
}
