//! The panels that edit the experiment.

mod baseline;
mod constraint;
mod editor;
mod entry;
mod expression;
mod fields;
mod learner;
mod log;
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
use self::log::LogCard;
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
    let is_logged = Memo::new(move |_| settings.environment.read().logged);
    let tab = move |at: usize| {
        let is_open = move || (open.get() == Some(at)).to_string();
        let choose = move |_| {
            chosen.set(at);
            is_coding.set(false);
        };
        let title =
            move || if PANELS[at] == "world" && is_logged.get() { "Log" } else { TITLES[at] };
        view! { <button aria-pressed=is_open on:click=choose>{title}</button> }
    };
    let tabs = move || offered.get().into_iter().map(tab).collect_view();
    let panel = move || {
        open.get().map(|at| match PANELS[at] {
            "reward" => RewardPanel.into_any(),
            "world" if is_logged.get() => LogCard.into_any(),
            "world" => WorldPanel.into_any(),
            "learner" => LearnerPanel.into_any(),
            _ => TextPanel.into_any(),
        })
    };
    let is_lesson = Memo::new(move |_| lessons.is_open());
    let is_shown = Memo::new(move |_| is_coding.get());
    let refusal = |why: &'static str| view! { <p class="card empty">{why}</p> }.into_any();
    let code = move || {
        is_shown.get().then(|| match (is_lesson.get(), is_logged.get()) {
            (true, _) => refusal("A lesson's world stays as it is. Leave the lesson to edit it."),
            (_, true) => {
                refusal("A log has no code. To make a world, start from one in the gallery.")
            }
            _ if settings.environment.read_untracked().external.is_some() => {
                refusal("This world's code is in Python.")
            }
            _ => Editor.into_any(),
        })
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
