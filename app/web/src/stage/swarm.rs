//! Many agents that play the current policy.

use leptos::prelude::*;
use rollick_core::message::{View, Viewed};

use super::playback::Playback;
use super::player::{PlayButton, autoplay};
use super::viewport::Viewport;
use crate::store::Store;

const AGENTS: u32 = 200;

/// The swarm of one loaded experiment, with its first agent highlighted. Frames are asked for only
/// while it can be seen.
#[component]
pub(super) fn Swarm() -> impl IntoView {
    let (store, is_playing) = (Store::get(), autoplay());
    let playback = StoredValue::new(Playback::new(store.steps_per_second()));
    let cast = move |seconds| {
        request_frames(store, playback);
        playback.write_value().advance(if is_playing.get() { seconds } else { 0.0 });
        playback.read_value().cast()
    };

    view! {
        <Viewport label="Agents that play the current policy" cast />
        <div class="bar">
            <PlayButton is_playing />
            <span class="muted figures">{AGENTS} " agents play the current policy, with its exploration noise"</span>
        </div>
    }
}

fn request_frames(store: Store, playback: StoredValue<Playback>) {
    let Some(frames) = playback.write_value().next_request() else { return };
    store.view(View::Swarm { agents: AGENTS, frames }, move |viewed| {
        if let Viewed::Swarm(frames) = viewed {
            playback.try_update_value(|playback| playback.receive(frames));
        }
    });
}
