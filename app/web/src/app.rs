//! The layout of the page.

use leptos::prelude::*;

use crate::browser::{Media, address};
use crate::curves::{Curves, Pinned};
use crate::lessons::{Lesson, Lessons};
use crate::navigation::{Closing, Location, Opener};
use crate::notices::Notices;
use crate::runs::{DropZone, Trash};
use crate::setup::{self, Editing, Setup};
use crate::stage::{Stage, StageState};
use crate::state::{self, Embed};
use crate::study::{Study, SweepForm};
use crate::toolbar::Toolbar;

/// Makes the state that outlasts any panel. A part can use only those that are made before it.
fn provide_state() {
    state::provide();
    provide_context(Media::watch());
    provide_context(Pinned::new());
    provide_context(Lessons::new());
    provide_context(SweepForm::new());
    provide_context(Study::new());
    provide_context(StageState::new());
    provide_context(Editing::new());
    provide_context(Trash::default());
    provide_context(Location::new());
    provide_context(Opener::new());
    provide_context(Closing::new());
}

/// The toolbar over three columns: what is trained, the agents, and how they do.
#[component]
pub(crate) fn App() -> impl IntoView {
    provide_state();
    let (embed, lessons) = (Embed::get(), Lessons::get());
    let is_chosen = move |panel| embed.panels().is_none_or(|all| address::embeds(&all, panel));
    let shows = move |panel, parts: &[&str]| {
        is_chosen(panel) && parts.iter().any(|part| lessons.shows(part))
    };

    view! {
        <Toolbar has_controls=Signal::derive(move || is_chosen("controls")) />
        <main class="columns" class:embedded=move || embed.is_on()>
            <div class="column column-stage">
                <Lesson />
                <Notices />
                <Show when=move || shows("stage", &["stage"])><Stage /></Show>
            </div>
            <Show when=move || shows("setup", &setup::PANELS)><div class="column column-setup"><Setup /></div></Show>
            <Show when=move || shows("curves", &["curves"])><div class="column column-curves"><Curves /></div></Show>
        </main>
        <DropZone />
    }
}
