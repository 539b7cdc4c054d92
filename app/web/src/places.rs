//! Which place the page shows, and the links between places.

use leptos::ev::MouseEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::browser::Place;
use crate::reactive::Emitter;
use crate::state::Embed;

#[derive(Clone, Copy)]
pub(crate) struct Places {
    wanted: RwSignal<Place>,
    shown: Memo<Place>,
    moves: Emitter<()>,
}
context!(Places);

impl Places {
    pub(crate) fn new() -> Self {
        let (embed, wanted) = (Embed::get(), RwSignal::new(Place::Play));
        let can_show = move |place: &Place| place.has_stage() || !embed.is_on();
        let shown = Memo::new(move |_| Some(wanted.get()).filter(can_show).unwrap_or_default());
        Effect::new(move || match shown.get() {
            Place::Play => document().set_title("Rollick"),
            place => document().set_title(&format!("{} · Rollick", place.title())),
        });
        Self { wanted, shown, moves: Emitter::new() }
    }

    pub(crate) fn shown(self) -> Place {
        self.shown.get()
    }

    /// The listener is called as the user leaves a place, while that is still shown.
    pub(crate) fn on_move(self, listener: impl Fn() + 'static) {
        self.moves.listen(move |()| listener());
    }

    /// Back then returns to the present place.
    pub(crate) fn go(self, place: Place) {
        if place != self.shown.get_untracked() {
            self.moves.emit(());
            self.show(place);
        }
    }

    /// As `go`, where the browser's history has its entry already.
    pub(crate) fn show(self, place: Place) {
        // A field applies its text as it is left, which it can do only while its place is there.
        if place != self.shown.get_untracked()
            && let Ok(Some(field)) = document().query_selector(".study input:focus")
        {
            drop(field.unchecked_into::<HtmlElement>().blur());
        }
        self.wanted.set(place);
    }
}

/// In a new tab, it opens that place afresh.
#[component]
pub(crate) fn PlaceLink(
    #[prop(into)] to: Signal<Place>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let places = Places::get();
    let follow = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            places.go(to.get_untracked());
        }
    };
    let href = move || format!("#place={}", to.get().name());
    let is_current = move || (places.shown() == to.get()).then_some("page");

    view! { <a class=class href=href aria-current=is_current on:click=follow>{children()}</a> }
}
