//! What the user has asked of every page, through their system's settings.

use leptos::prelude::*;
use rollick_core::scene::Theme;
use wasm_bindgen::prelude::*;

#[derive(Clone, Copy)]
pub(crate) struct Media {
    is_dark: Signal<bool>,
    pub(crate) reduces_motion: Signal<bool>,
}
context!(Media);

impl Media {
    /// It watches the settings for the life of the page.
    pub(crate) fn watch() -> Self {
        Self {
            is_dark: matches("(prefers-color-scheme: dark)"),
            reduces_motion: matches("(prefers-reduced-motion: reduce)"),
        }
    }

    pub(crate) fn theme(self) -> Theme {
        if self.is_dark.get() { Theme::DARK } else { Theme::LIGHT }
    }
}

fn matches(query: &str) -> Signal<bool> {
    let list = window().match_media(query).ok().flatten().expect("the query is valid");
    let (matches, watched) = (RwSignal::new(list.matches()), list.clone());
    let on_change = Closure::<dyn Fn()>::new(move || matches.set(watched.matches()));
    list.set_onchange(Some(on_change.into_js_value().unchecked_ref()));
    matches.into()
}
