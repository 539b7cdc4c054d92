//! Where the agents are seen.

mod animation;
mod drive;
mod episode;
mod film;
mod framing;
mod game;
mod keyboard;
mod log;
mod map;
mod painter;
mod pairs;
mod playback;
mod player;
mod preview;
mod recording;
mod replay;
mod state;
mod swarm;
mod viewport;
mod waiting;

use std::mem::discriminant;

use leptos::prelude::*;

use self::drive::Drive;
use self::film::Showing;
pub(crate) use self::film::Thumbnail;
use self::framing::Framing;
use self::game::Game;
use self::log::Log;
use self::map::PolicyMap;
use self::pairs::Pairs;
pub(crate) use self::player::{PlayButton, autoplay};
use self::preview::Preview;
use self::recording::Recording;
use self::replay::Replay;
pub(crate) use self::state::{Replaying, StageState, Tab};
use self::swarm::Swarm;
use self::waiting::Waiting;
use crate::games::run_name;
use crate::lessons::Lessons;
use crate::state::{Engine, Session, Settings};
use crate::ui::{explained, menu};

/// The live swarm, a replay, the policy map, a planner's preview, the user's own drive or game, pairs to judge, or a log.
#[component]
pub(crate) fn Stage() -> impl IntoView {
    let (engine, session, settings) = (Engine::get(), Session::get(), Settings::get());
    let (lessons, stage, framing) = (Lessons::get(), StageState::get(), Framing::new());
    provide_context(framing);
    Effect::watch(move || settings.environment.get(), move |_, _, _| framing.reset(), false);

    let is_swarm = move || stage.tab.get() == Tab::Swarm;
    let is_ending =
        move || matches!(stage.tab.get(), Tab::Replay(_) | Tab::Game) && engine.is_loading();
    let film = Memo::new(move |_| stage.pretrained().filter(|_| is_swarm() || is_ending()));
    // A view lasts until one of these changes.
    let subject = Memo::new(move |_| {
        let load = session.running.read().as_ref().filter(|_| film.get().is_none())?.load;
        Some((load, session.run.get(), discriminant(&stage.tab.get())))
    });
    let summary = Memo::new(move |_| settings.experiment.read().summary());
    let has_summary = move || matches!(stage.tab.get(), Tab::Swarm | Tab::Game);
    let introduction = move || {
        film.get().map(|_| view! { <strong>"Reinforcement learning, on your own GPU. "</strong> })
    };
    let has_failed = Memo::new(move |_| engine.is_halted() && !session.is_loaded());
    let hidden = || view! { <p class="muted">"The agents are hidden, so training has the GPU to itself."</p> };
    // The panels may be ahead of the engine, and nothing can play in a log.
    let is_logged = move || session.environment().is_some_and(|environment| environment.logged);
    let shown = move || match (subject.get(), stage.tab.get_untracked()) {
        (None, _) if has_failed.get() => Recording.into_any(),
        (None, _) => match film.get() {
            Some(id) => view! { <Showing id /> }.into_any(),
            None => view! { <div class="stage"><Waiting /></div> }.into_any(),
        },
        (_, Tab::Log) => Log.into_any(),
        _ if is_logged() => Log.into_any(),
        _ if session.environment().is_some_and(|it| it.external.is_some()) => External.into_any(),
        (_, Tab::Swarm) => Swarm.into_any(),
        (_, Tab::Replay(_)) => Replay.into_any(),
        (_, Tab::Map) => PolicyMap.into_any(),
        (_, Tab::Preview) => Preview.into_any(),
        (_, Tab::Drive | Tab::Game) => match session.environment().and_then(|it| it.agents) {
            Some(_) => Game.into_any(),
            None => Drive.into_any(),
        },
        (_, Tab::Pairs) => Pairs.into_any(),
        (_, Tab::Hidden) => hidden().into_any(),
    };
    view! {
        <section class="card agents" aria-label="Agents">
            <Show when=move || !has_failed.get()>
                <div class="bar caption"><Tabs /> <SeedChoice /></div>
                <Show when=move || has_summary() && !lessons.is_open()><p class="summary">{introduction} {move || explained(&summary.read())}</p></Show>
            </Show>
            {shown}
        </section>
    }
}

/// Stands in for the agents of an environment that only Python can step.
#[component]
fn External() -> impl IntoView {
    view! {
        <p class="empty">
            "Python steps this world, so here you have its curves and exports. To train on or to evaluate, save the run, and give it with the environment to "
            <code>"rollick.train"</code> " or " <code>"evaluate"</code> "."
        </p>
    }
}

#[component]
fn Tabs() -> impl IntoView {
    let (session, stage) = (Session::get(), StageState::get());
    let show_replay = move |_| stage.replay_typical();
    let is_replaying = move || stage.replaying().is_some().to_string();
    let tab = move |name: &'static str, tab: Tab| {
        let is_shown = move || (stage.tab.get() == tab).to_string();
        view! { <button aria-pressed=is_shown on:click=move |_| stage.tab.set(tab)>{name}</button> }
    };
    let asks = move || session.settings.read().as_ref().is_some_and(|it| it.asks_a_person());
    let environment = Settings::get().environment;
    let game = move || {
        let is_contest = environment.read().agents?.is_contest();
        Some(tab(if is_contest { "Play against it" } else { "Play with it" }, Tab::Game))
    };
    // Two numbers of a board or a deal say nothing of a position.
    let map = move || (!environment.read().has_turns()).then(|| tab("Policy map", Tab::Map));
    let drive =
        move || environment.read().agents.is_none().then(|| tab("Drive it yourself", Tab::Drive));

    let experiment = Settings::get().experiment;
    let has_log = Memo::new(move |_| experiment.read().has_log());
    let log = move || has_log.get().then(|| tab("Log", Tab::Log));

    view! {
        <div class="tabs views" hidden=move || !environment.read().can_play()>
            {log}
            <Show when=asks>{tab("Judge pairs", Tab::Pairs)}</Show>
            {game}
            {tab("Live swarm", Tab::Swarm)}
            <button aria-pressed=is_replaying disabled=move || session.typical_episode().is_none() on:click=show_replay>"Replay"</button>
            {map}
            {tab("Preview", Tab::Preview)}
            {drive}
            {tab("Hide", Tab::Hidden)}
        </div>
    }
}

/// Which run is shown, where there are several.
#[component]
fn SeedChoice() -> impl IntoView {
    let Session { settings, run, .. } = Session::get();
    let names = Memo::new(move |_| {
        let settings = settings.read();
        let experiment = settings.as_ref().filter(|it| it.seeds > 1)?;
        Some(Vec::from_iter((0..experiment.seeds).map(|run| run_name(experiment, run))))
    });
    move || {
        let runs = (0..).zip(names.get()?);
        Some(menu("Run shown", runs, move || run.get(), move |chosen| run.set(chosen)))
    }
}
