//! A policy that was trained beforehand, to watch until training begins.

use leptos::prelude::*;
use leptos::task::spawn_local;
use rollick_core::gallery;
use rollick_core::message::View;

use super::swarm::{AGENTS, Crowd};
use crate::browser::files;
use crate::navigation::Opener;
use crate::stage::StageState;
use crate::state::Embed;

/// Pretrained agents play while an entry of the gallery is untouched, and otherwise the current policy does.
#[component]
pub(super) fn Swarm() -> impl IntoView {
    let (stage, is_missing) = (StageState::get(), RwSignal::new(false));
    let entry = Memo::new(move |_| stage.pretrained().filter(|_| !is_missing.get()));
    move || match entry.get() {
        Some(id) => view! { <Pretrained id is_missing /> }.into_any(),
        None => {
            let caption =
                format!("{AGENTS} agents play the current policy, with its exploration noise");
            let ask = |frames| Some(View::Swarm { agents: AGENTS, frames });
            view! { <Crowd label="Agents that play the current policy" caption ask /> }.into_any()
        }
    }
}

#[component]
fn Pretrained(id: &'static str, is_missing: RwSignal<bool>) -> impl IntoView {
    let (embed, opener, weights) = (Embed::get(), Opener::get(), StoredValue::new(None));
    spawn_local(async move {
        match files::fetch_policy(id).await {
            Ok(bytes) => drop(weights.try_set_value(Some(bytes))),
            Err(_) => drop(is_missing.try_set(true)),
        }
    });
    let ask = move |frames| {
        Some(View::Guests { agents: AGENTS, frames, weights: weights.get_value()?.into() })
    };
    let caption = format!("{AGENTS} agents play a policy that was trained beforehand");
    let first_lesson = move |_| opener.open(gallery::lessons()[0].1.clone());
    let is_whole = move || !embed.is_on();

    view! {
        <p class="welcome">
            <strong>"These agents were trained beforehand."</strong>
            " Press Train to watch new ones learn from nothing"
            <Show when=is_whole>", or " <button class="link" on:click=first_lesson>"take the first lesson"</button></Show>
            "."
        </p>
        <Crowd label="Agents that were trained beforehand" caption ask />
    }
}
