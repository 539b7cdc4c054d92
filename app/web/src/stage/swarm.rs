//! Many agents that play the current policy.

use leptos::prelude::*;
use rollick_core::message::{View, Viewed};

use super::StageState;
use super::playback::Playback;
use super::player::{PlayButton, autoplay};
use super::viewport::Viewport;
use crate::state::Session;
use crate::ui::explained;

const AGENTS: u32 = 200;

/// A swarm in one loaded experiment, with its first agent highlighted. Frames are asked for only
/// while it can be seen.
#[component]
pub(super) fn Swarm() -> impl IntoView {
    let (session, is_playing) = (Session::get(), autoplay());
    let playback = StoredValue::new(Playback::new(session.steps_per_second()));
    let receive = move |viewed| {
        if let Viewed::Swarm(frames) = viewed {
            playback.try_update_value(|playback| playback.receive(frames));
        }
    };
    let cast = move |seconds| {
        let frames = playback.write_value().next_request();
        if let Some(frames) = frames {
            session.view(View::Swarm { agents: AGENTS, frames }, receive);
        }
        playback.write_value().advance(if is_playing.get() { seconds } else { 0.0 });
        playback.read_value().cast()
    };

    let caption = format!("{AGENTS} agents play the current policy, with its exploration noise. ");
    let stage = StageState::get();
    let show_network = move |_| stage.replay_typical();

    view! {
        <Viewport label="Agents that play the current policy" cast />
        <div class="bar caption">
            <PlayButton is_playing />
            <span class="muted figures">{explained(&caption)} <button class="link" disabled=move || session.typical_episode().is_none() on:click=show_network>"See its network"</button></span>
        </div>
    }
}
