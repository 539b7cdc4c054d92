//! Many agents that play the current policy.

use leptos::prelude::*;
use rollick_core::message::{View, Viewed};
use rollick_core::number::significant;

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
    let goal = RwSignal::new(None);
    let has_goal = environment.goal_at([0.0; 2]).is_some();
    let on_pick = has_goal.then(|| {
        let environment = environment.clone();
        Callback::new(move |point| {
            goal.set(environment.goal_at(point));
            is_playing.set(true);
        })
    });
    let cast = move |seconds| {
        let frames = playback.write_value().next_request();
        if let Some(frames) = frames {
            let towards = |point| View::Towards { agents, frames, point };
            session.view(goal.get().map_or(View::Swarm { agents, frames }, towards), receive);
        }
        playback.write_value().advance(if is_playing.get() { seconds } else { 0.0 });
        playback.read_value().cast()
    };

    let caption = match environment.agents {
        None => format!("{AGENTS} agents play the current policy, with its exploration noise. "),
        Some(_) => "The current policy plays as in training, with its exploration noise. ".into(),
    };
    let aim = move || match goal.get() {
        Some(point) => {
            let [x, y] = point.map(|at| significant(at.into(), 2));
            let clear = move |_| goal.set(None);
            view! { {format!("The goal is at ({x}, {y}). ")} <button class="link" on:click=clear>"Let it vary"</button> " · " }.into_any()
        }
        None => has_goal.then_some("Click to set their goal. ").into_any(),
    };
    let stage = StageState::get();
    let show_network = move |_| stage.replay_typical();

    view! {
        <Viewport label="Agents that play the current policy" cast on_pick />
        <div class="bar caption">
            <PlayButton is_playing />
            <span class="muted figures">{explained(&caption)} {aim} <button class="link" disabled=move || session.typical_episode().is_none() on:click=show_network>"See its network"</button></span>
            <Invitation />
        </div>
    }
}
