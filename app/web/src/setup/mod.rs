//! The panels that edit the experiment.

mod baseline;
mod constraint;
mod editor;
mod entry;
mod expression;
mod fields;
mod learner;
mod names;
mod preferences;
mod reward;
mod sharing;
mod start;
mod term;
mod text;
mod typing;
mod world;

use leptos::prelude::*;

pub(crate) use self::editor::Editing;
use self::editor::Editor;
use self::learner::LearnerPanel;
use self::reward::RewardPanel;
use self::text::TextPanel;
use self::world::WorldPanel;
use crate::browser::Place;
use crate::lessons::Lessons;
use crate::navigation::TableFiles;
use crate::places::Places;
use crate::state::Settings;

/// As a lesson names them.
pub(crate) const PANELS: [&str; 4] = ["reward", "world", "learner", "toml"];
const TITLES: [&str; 4] = ["Reward", "World", "Learner", "TOML"];

/// One panel at a time, with undo across them all. Where a world is made, its code is one more.
#[component]
pub(crate) fn Setup() -> impl IntoView {
    let (settings, lessons, chosen) = (Settings::get(), Lessons::get(), RwSignal::new(0));
    let (places, is_coding) = (Places::get(), Editing::get().is_open);
    let has_code = Memo::new(move |_| places.shown() == Place::World);
    Effect::new(move || is_coding.set(has_code.get()));
    // The World panel tells what became of a CSV file, wherever that was dropped.
    let reading = TableFiles::get().reading;
    Effect::new(move || {
        if reading.read().as_ref().is_some_and(|reading| !reading.is_done) {
            chosen.set(PANELS.iter().take_while(|panel| **panel != "world").count());
            is_coding.set(false);
        }
    });
    let offered = Memo::new(move |_| {
        Vec::from_iter((0..PANELS.len()).filter(|at| lessons.shows(PANELS[*at])))
    });
    let open = Memo::new(move |_| {
        let offered = offered.read();
        let open = offered.iter().find(|at| **at == chosen.get()).or(offered.first());
        open.copied().filter(|_| !is_coding.get())
    });
    let tab = move |at: usize| {
        let is_open = move || (open.get() == Some(at)).to_string();
        let choose = move |_| {
            chosen.set(at);
            is_coding.set(false);
        };
        view! { <button aria-pressed=is_open on:click=choose>{TITLES[at]}</button> }
    };
    let tabs = move || offered.get().into_iter().map(tab).collect_view();
    let panel = move || {
        open.get().map(|at| match PANELS[at] {
            "reward" => RewardPanel.into_any(),
            "world" => WorldPanel.into_any(),
            "learner" => LearnerPanel.into_any(),
            _ => TextPanel.into_any(),
        })
    };
    let is_lesson = Memo::new(move |_| lessons.is_open());
    let is_shown = Memo::new(move |_| is_coding.get());
    let refusal = || view! { <p class="card empty">"A lesson's world stays as it is. Leave the lesson to edit it."</p> };
    let code = move || {
        is_shown
            .get()
            .then(|| if is_lesson.get() { refusal().into_any() } else { Editor.into_any() })
    };
    let (undo, cannot_undo) = (move |_| settings.undo(), move || !settings.undo.can_undo());
    let (redo, cannot_redo) = (move |_| settings.redo(), move || !settings.undo.can_redo());

    view! {
        <nav class="setup-bar" aria-label="Panels">
            <div class="tabs">
                <Show when=move || has_code.get()><button aria-pressed=move || is_coding.get().to_string() on:click=move |_| is_coding.set(true)>"Code"</button></Show>
                {tabs}
            </div>
            <button class="icon" aria-label="Undo" title="Undo" disabled=cannot_undo on:click=undo>"↶"</button>
            <button class="icon" aria-label="Redo" title="Redo" disabled=cannot_redo on:click=redo>"↷"</button>
        </nav>
        <div class="setup-panel">{panel} {code}</div>
    }
}
