//! The layout of the page.

use leptos::html::Main;
use leptos::prelude::*;

use crate::browser::{Media, Place, address};
use crate::curves::{Curves, Pinned};
use crate::gallery::{Course, Gallery};
use crate::lessons::{Lesson, Lessons};
use crate::logs::{LogDialog, LogFiles};
use crate::navigation::{Closing, Location, Opener, TableFiles};
use crate::notices::Notices;
use crate::places::Places;
use crate::runs::{Charted, DropZone, Runs, Trash};
use crate::setup::{self, Editing, Setup};
use crate::stage::{Stage, StageState};
use crate::state::{self, Embed};
use crate::study::{Study, StudyPlace, SweepForm, Ticks};
use crate::toolbar::Toolbar;

/// Makes the state that outlasts any panel. A part can use only those that are made before it.
fn provide_state() {
    state::provide();
    provide_context(Media::watch());
    provide_context(Places::new());
    provide_context(Pinned::new());
    provide_context(Lessons::new());
    provide_context(SweepForm::new());
    provide_context(Study::new());
    provide_context(Ticks::default());
    provide_context(StageState::new());
    provide_context(Editing::new());
    provide_context(Trash::default());
    provide_context(Charted::new());
    provide_context(Location::new());
    provide_context(Opener::new());
    provide_context(TableFiles::new());
    provide_context(LogFiles::new());
    provide_context(Closing::new());
}

/// The toolbar over one place, with the notices beside it.
#[component]
pub(crate) fn App() -> impl IntoView {
    provide_state();
    let (embed, places, main) = (Embed::get(), Places::get(), NodeRef::<Main>::new());
    // A new place starts at its top. If what led there is gone, the keyboard starts there too.
    let arrive = move || {
        let is_lost = document()
            .active_element()
            .is_none_or(|it| it.client_height() == 0 || it.tag_name() == "BODY");
        main.get_untracked().filter(|_| is_lost).inspect(|main| drop(main.focus()));
        window().scroll_to_with_x_and_y(0.0, 0.0);
    };
    Effect::watch(move || places.shown(), move |_, _, _| request_animation_frame(arrive), false);
    let is_at = move |place| move || places.shown() == place;

    view! {
        <Toolbar has_controls=Signal::derive(move || has_panel(embed, "controls")) />
        <main tabindex="-1" data-place=move || places.shown().name() class:columns=move || places.shown().has_stage() class:embedded=move || embed.is_on() node_ref=main>
            <Columns />
            <Show when=is_at(Place::Gallery)><Gallery /></Show>
            <Show when=is_at(Place::Lessons)><Course /></Show>
            <StudyPlace><Runs /></StudyPlace>
            <Notices />
        </main>
        <DropZone />
        <LogDialog />
    }
}

/// What is trained, the agents, and how they do. At other places the panels are only hidden, so that they
/// keep what the user has chosen in them. The stage goes, since it would hear keys and ask the engine for views.
#[component]
fn Columns() -> impl IntoView {
    let (embed, lessons, places) = (Embed::get(), Lessons::get(), Places::get());
    let is_away = move || !places.shown().has_stage();
    let shows = move |panel, parts: &[&str]| {
        has_panel(embed, panel) && parts.iter().any(|part| lessons.shows(part))
    };

    view! {
        <div class="column column-stage" hidden=is_away>
            <Lesson />
            <Show when=move || !is_away() && shows("stage", &["stage"])><Stage /></Show>
        </div>
        <Show when=move || shows("setup", &setup::PANELS)><div class="column column-setup" hidden=is_away><Setup /></div></Show>
        <Show when=move || shows("curves", &["curves"])><div class="column column-curves" hidden=is_away><Curves /></div></Show>
    }
}

/// A page that is not embedded has every panel.
fn has_panel(embed: Embed, panel: &str) -> bool {
    embed.panels().is_none_or(|all| address::embeds(&all, panel))
}
