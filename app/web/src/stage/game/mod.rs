//! A person takes one seat of a game, and a policy or a baseline has the others.

mod choices;
mod clock;
mod opponent;
mod table;
mod tally;

use leptos::ev::MouseEvent;
use leptos::html::Button;
use leptos::prelude::*;
use rollick_core::Environment;
use rollick_core::number::significant;

use self::choices::{Areas, Choices};
use self::clock::Clock;
use self::opponent::{OpponentChoice, Opponents};
use self::table::{Phase, Progress, Table};
use super::drive::pad::Pad;
use super::framing::Framing;
use super::keyboard::takes_keys;
use super::player::SpeedChoice;
use super::viewport::Viewport;
use super::{StageState, Tab};
use crate::state::{Session, Settings};
use crate::ui::{Fault, is_first_click};

/// Up to this pace, a step is a decision and no moment of a motion.
const SLOW_STEPS_PER_SECOND: f32 = 4.0;
/// A game that would be over within so many seconds starts at a quarter of its speed.
const BRIEF_SECONDS: f32 = 5.0;

#[component]
pub(super) fn Game() -> impl IntoView {
    let session = Session::get();
    let environment = session.environment().expect("the stage shows only what is loaded");
    let (seats, is_contest) = (environment.agent_count(), environment.is_contest());
    let (waits, has_buttons) =
        (waits(&environment), waits(&environment) && environment.is_discrete());
    let (world, opponents) = (StoredValue::new(environment.clone()), Opponents::new());
    let table @ Table { game, allowed, fault, .. } = Table::new(opponents);
    let limit = move || session.settings.read().as_ref().map_or(0, |it| it.env.max_steps);
    let is_brief = !waits && (untrack(limit) as f32) < BRIEF_SECONDS * session.steps_per_second();
    let (clock, speed) = (Clock::new(table), RwSignal::new(if is_brief { 0.25 } else { 1.0 }));
    // The areas are laid over the whole of the world.
    expect_context::<Framing>().reset();

    // A game that has begun is played out with the opponent that it began with.
    let reopen = move || table.open(game.get_untracked().seat);
    // A memo that is only tracked would seem to change when `reopen` first reads it.
    let terms = move || (session.settings.track(), opponents.next.get());
    Effect::watch(terms, move |_, _, _| _ = (!game.get_untracked().has_begun).then(reopen), true);
    let new_game = move |event: MouseEvent| {
        // The second half of a double click would change seats again.
        if is_first_click(&event) {
            table.open((game.get_untracked().seat + 1) % seats);
        }
    };
    let is_over = Memo::new(move |_| matches!(game.read().phase, Phase::Over | Phase::Stopped));
    let again = NodeRef::<Button>::new();
    Effect::new(move || {
        if is_over.get() && !takes_keys(document().active_element()) {
            again.get_untracked().inspect(|button| drop(button.focus()));
        }
    });

    let cast = move |seconds: f32| {
        let seconds = seconds * speed.get();
        if !waits {
            clock.advance(&world.read_value(), seconds * session.steps_per_second());
        }
        table.playback.write_value().advance(seconds);
        table.playback.read_value().cast()
    };
    let press = move || clock.press(&world.read_value());
    let on_click =
        move |choice, event: &MouseEvent| _ = has_buttons.then(|| table.click(choice, event));
    let on_hold = move |choice: usize, is_held: bool| {
        let key = world.try_read_value().and_then(|world| world.choices[choice].key.clone());
        if let Some(key) = key.filter(|_| !has_buttons) {
            clock.down.write().retain(|held| *held != key);
            if is_held {
                clock.down.write().push(key);
                press();
            }
        }
    };
    let controls = match has_buttons {
        true => view! { <Choices environment=environment.clone() table /> }.into_any(),
        false => view! { <Pad down=clock.down allowed on_press=press /> }.into_any(),
    };
    let prompt = Memo::new(move |_| prompt(game.get(), waits, is_contest));
    // Where only the time limit ends a game, nothing on the stage tells how near that is.
    let is_timed = environment.terminates.is_none();
    let detail = move || {
        let Progress { seat, steps, score, .. } = game.get();
        let place = match is_timed && steps > 0 {
            true => format!("Step {steps} of {}", limit()),
            false => format!("Seat {} of {seats}", seat + 1),
        };
        format!("{place}, score\u{a0}{}", significant(score.into(), 3))
    };
    let tally = move || {
        let tally = table.tallies.read().get(&*opponents.seated.read()).copied();
        tally.unwrap_or_default().in_words(is_contest)
    };

    view! {
        <div class="bar game-status" data-result=move || prompt.get().1>
            <strong role="status">{move || prompt.get().0}</strong>
            <span class="muted figures grows">{detail}</span>
            <button class="small" class:inviting=is_over node_ref=again title="You take the next seat" on:click=new_game>"New game"</button>
        </div>
        <Viewport label="Your game" cast keyless=true barless=true>
            <Areas environment allowed on_click on_hold />
        </Viewport>
        {controls}
        <div class="bar">
            <OpponentChoice opponents is_contest on_choice=reopen />
            {(!waits).then(|| view! { <SpeedChoice speed /> })}
            <span class="figures" role="group" aria-label="Tally">{tally}</span>
        </div>
        <Fault fault />
    }
}

/// The way to a game of one's own. It is there only if the world is a game.
#[component]
pub(super) fn Invitation() -> impl IntoView {
    let (stage, environment) = (StageState::get(), Settings::get().environment);
    move || {
        let name = if environment.read().agents?.is_contest() { "Take it on" } else { "Join in" };
        Some(
            view! { <button class="small inviting" on:click=move |_| stage.tab.set(Tab::Game)>{name}</button> },
        )
    }
}

/// Whether time stands still until the person moves. It does in a slow game that has no choice for doing nothing.
fn waits(environment: &Environment) -> bool {
    let must_choose = environment.is_discrete()
        && environment.choices.values().all(|choice| choice.key.is_some());
    let is_slow = environment.steps_per_second() <= SLOW_STEPS_PER_SECOND;
    environment.has_turns() || environment.waits_for_keys() || (must_choose && is_slow)
}

/// What the person is told, and the result that gives it its colour.
fn prompt(game: Progress, waits: bool, is_contest: bool) -> (&'static str, &'static str) {
    match game.phase {
        Phase::Opening => ("Setting up…", ""),
        Phase::Stopped => ("The game has stopped.", ""),
        Phase::Over if !is_contest => ("The game is over.", "drawn"),
        Phase::Over if game.score > 0.0 => ("You won!", "won"),
        Phase::Over if game.score < 0.0 => ("You lost.", "lost"),
        Phase::Over => ("It is a draw.", "drawn"),
        Phase::ToMove if waits => ("Your move.", ""),
        Phase::Awaiting if waits => ("Their move…", ""),
        _ if game.has_begun => ("Playing.", ""),
        _ => ("Press a key to start.", ""),
    }
}
