//! The panels that edit the experiment.

mod entry;
mod expression;
mod fields;
mod names;
mod reward;
mod term;
mod text;

use leptos::prelude::*;

pub(crate) use self::entry::Fault;
use self::fields::{LearnerPanel, WorldPanel};
use self::reward::RewardPanel;
use self::text::TextPanel;
use crate::store::Store;

#[derive(Clone, Copy, PartialEq)]
enum Panel {
    Reward,
    World,
    Learner,
    Text,
}

/// One panel at a time, with undo across them all.
#[component]
pub(crate) fn Setup() -> impl IntoView {
    let store = Store::get();
    let open = RwSignal::new(Panel::Reward);
    let tab = move |(panel, name): (Panel, &'static str)| {
        let is_open = move || (open.get() == panel).to_string();
        view! { <button aria-pressed=is_open on:click=move |_| open.set(panel)>{name}</button> }
    };
    let tabs = [
        (Panel::Reward, "Reward"),
        (Panel::World, "World"),
        (Panel::Learner, "Learner"),
        (Panel::Text, "TOML"),
    ];
    let panel = move || match open.get() {
        Panel::Reward => RewardPanel.into_any(),
        Panel::World => WorldPanel.into_any(),
        Panel::Learner => LearnerPanel.into_any(),
        Panel::Text => TextPanel.into_any(),
    };
    let (undo, cannot_undo) = (move |_| store.undo(), move || !store.can_undo());
    let (redo, cannot_redo) = (move |_| store.redo(), move || !store.can_redo());

    view! {
        <nav class="setup-bar" aria-label="Panels">
            <div class="tabs">{tabs.map(tab)}</div>
            <button class="icon" aria-label="Undo" title="Undo" disabled=cannot_undo on:click=undo>"↶"</button>
            <button class="icon" aria-label="Redo" title="Redo" disabled=cannot_redo on:click=redo>"↷"</button>
        </nav>
        <div class="setup-panel">{panel}</div>
    }
}
