//! The bar across the top of the page.

mod adapter;
mod benchmark;
mod controls;
mod more;
mod speed;
mod status;

use leptos::html::Dialog;
use leptos::prelude::*;

use self::controls::Controls;
use self::more::More;
use self::status::Status;
use crate::browser::{Address, Place};
use crate::navigation::Location;
use crate::places::{PlaceLink, Places};
use crate::runs::Share;
use crate::state::{Embed, Settings};
use crate::study::Study;
use crate::ui::{Modal, dialog};

/// The places, what is trained, the buttons that train it, and how far it has come.
#[component]
pub(crate) fn Toolbar(has_controls: Signal<bool>) -> impl IntoView {
    let (embed, location, share) = (Embed::get(), Location::get(), NodeRef::<Dialog>::new());
    let is_whole = move || !embed.is_on();
    let way_out = move || {
        let whole = move || Address { embed: None, ..location.address() }.url();
        view! { <a class="way-out" href=whole target="_blank" rel="noopener">"Open in full"</a> }
    };

    view! {
        <header class="toolbar">
            <h1>"rollick"</h1>
            <Show when=is_whole fallback=way_out><Navigation /></Show>
            <Show when=move || has_controls.get()>
                <div class="transport"><Show when=is_whole><Chooser /></Show> <Controls /></div>
                <Status />
                <div class="toolbar-end">
                    <Show when=is_whole>
                        <button class="share" data-icon="share" aria-haspopup="dialog" on:click=move |_| dialog::open(share)><span>"Share"</span></button>
                        <Modal dialog=share title="Share"><Share /></Modal>
                    </Show>
                    <More />
                </div>
            </Show>
        </header>
    }
}

/// Study leads to the part that was open last, and shows how far its job has come.
#[component]
fn Navigation() -> impl IntoView {
    let (places, study) = (Places::get(), Study::get());
    let part = Memo::new(move |last: Option<&Place>| {
        Some(places.shown())
            .filter(|place| place.is_study())
            .or(last.copied())
            .unwrap_or(Place::Runs)
    });
    let progress = move || {
        study
            .share_done()
            .map(|share| view! { <progress aria-hidden="true" max="1" value=share /> })
    };

    view! {
        <nav class="places" aria-label="Places">
            <PlaceLink to=Place::Play>"Play"</PlaceLink>
            <PlaceLink to=Place::Gallery class="spare">"Gallery"</PlaceLink>
            <PlaceLink to=Place::World>"Make" <span class="spare">" a world"</span></PlaceLink>
            <PlaceLink to=part>"Study" {progress}</PlaceLink>
            <PlaceLink to=Place::Lessons>"Lessons"</PlaceLink>
        </nav>
    }
}

/// The experiment's title, which leads to the gallery.
#[component]
fn Chooser() -> impl IntoView {
    let (places, settings) = (Places::get(), Settings::get());
    let title = move || settings.experiment.read().title();
    let label = move || format!("Gallery: {}", title());
    view! { <button class="chooser" aria-label=label title="Choose something else to train" on:click=move |_| places.go(Place::Gallery)>{title}</button> }
}
