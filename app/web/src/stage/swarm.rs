//! Many agents that play the current policy.

use leptos::prelude::*;
use rollick_core::message::{View, Viewed};

use super::StageState;
use super::game::Invitation;
use super::playback::{Playback, unblend};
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
    let environment = session.environment().expect("the stage shows only what is loaded");
    // Boards cannot be drawn on top of each other.
    let has_turns = environment.has_turns();
    let agents = if has_turns { 1 } else { AGENTS };
    let receive = move |viewed| {
        if let Viewed::Swarm(mut frames) = viewed {
            if has_turns {
                unblend(&mut frames);
            }
            playback.try_update_value(|playback| playback.receive(frames));
        }
    };
    let cast = move |seconds| {
        let frames = playback.write_value().next_request();
        if let Some(frames) = frames {
            session.view(View::Swarm { agents, frames }, receive);
        }
        playback.write_value().advance(if is_playing.get() { seconds } else { 0.0 });
        playback.read_value().cast()
    };

    let caption = match environment.agents {
        None => format!("{AGENTS} agents play the current policy, with its exploration noise. "),
        Some(_) => "The current policy plays as in training, with its exploration noise. ".into(),
    };
    let stage = StageState::get();
    let show_network = move |_| stage.replay_typical();

    view! {
        <Viewport label="Agents that play the current policy" cast />
        <div class="bar caption">
            <PlayButton is_playing />
            <span class="muted figures">{explained(&caption)} <button class="link" disabled=move || session.typical_episode().is_none() on:click=show_network>"See its network"</button></span>
            <Invitation />
        </div>
    }
}
