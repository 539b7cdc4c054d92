//! Two clips side by side, of which the user picks the better.

mod figures;
mod judge;

use leptos::ev::{self, KeyboardEvent};
use leptos::prelude::*;
use rollick_core::experiment::teaching::Choice::{Equal, Left, Right};
use rollick_core::number::counted;

use self::figures::Figures;
use self::judge::Verdict::{self, Answer, Skip, Undo};
use self::judge::{Judge, Pair};
use super::animation::on_each_frame;
use super::episode::cast_at;
use super::framing::FramingBar;
use super::keyboard::{is_for_the_stage, reclaim_keys};
use super::player::{PlayButton, SpeedChoice, autoplay};
use super::viewport::Viewport;
use crate::state::{Session, Settings, Training};
use crate::ui::{Fault, explained};

/// Clips rest on their last step for this long, so that the eye can tell where they start over.
const REST_SECONDS: f32 = 0.5;

/// A verdict has its `KeyboardEvent.key`, that key as a keyboard shows it, and its name.
type Button = (Verdict, &'static str, &'static str, &'static str);

const VERDICTS: [Button; 5] = [
    (Answer(Left), "ArrowLeft", "←", "Left is better"),
    (Answer(Right), "ArrowRight", "→", "Right is better"),
    (Answer(Equal), "E", "E", "Equal"),
    (Skip, "S", "S", "Skip the pair"),
    (Undo, "U", "U", "Undo answer"),
];

#[component]
pub(super) fn Pairs() -> impl IntoView {
    let (session, training, settings) = (Session::get(), Training::get(), Settings::get());
    let judge = Judge::new();
    let pair = judge.shown();
    let (position, is_playing, speed) = (RwSignal::new(0.0), autoplay(), RwSignal::new(1.0));
    let last = Memo::new(move |_| {
        let pair = pair.read();
        let lengths = pair.iter().flat_map(|pair| pair.iter()).map(|clip| clip.drawings.len());
        lengths.max().unwrap_or(0).saturating_sub(1)
    });
    Effect::watch(move || pair.track(), move |_, _, _| position.set(0.0), false);
    on_each_frame(move |seconds| {
        if is_playing.get_untracked() {
            let rate = speed.get_untracked() * session.steps_per_second();
            let round = last.get_untracked() as f32 + REST_SECONDS * rate;
            position.update(|position| *position = (*position + seconds * rate) % round);
        }
    });
    let scrub = move |event| {
        is_playing.set(false);
        position.set(event_target_value(&event).parse().unwrap_or(0.0));
    };

    let on_key = move |event: KeyboardEvent| {
        let found = VERDICTS.iter().find(|(_, key, ..)| key.eq_ignore_ascii_case(&event.key()));
        if let Some((verdict, ..)) = found.filter(|_| is_for_the_stage(&event)) {
            event.prevent_default();
            // A held key would answer pairs that nobody has seen.
            if !event.repeat() {
                judge.give(*verdict);
            }
        }
    };
    let listener = window_event_listener(ev::keydown, on_key);
    on_cleanup(move || listener.remove());
    reclaim_keys();
    // A disabled button would lose the focus between two pairs.
    let button = move |(verdict, key, symbol, name): Button| {
        let is_off = move || (!judge.allows(verdict)).to_string();
        view! {
            <button aria-keyshortcuts=key aria-disabled=is_off on:click=move |_| judge.give(verdict)>
                <kbd aria-hidden="true">{symbol}</kbd> {name}
            </button>
        }
    };
    let [left, right, others @ ..] = VERDICTS.map(button);

    // Each fits one line of a phone, so that the buttons stay under the finger.
    let status = move || {
        let latest = match judge.verdict.get() {
            _ if pair.read().is_none() => "Finding a pair…",
            None => "Which is better?",
            Some(Answer(Left)) => "You chose the left.",
            Some(Answer(Right)) => "You chose the right.",
            Some(Answer(Equal)) => "You chose equal.",
            Some(Skip) => "You skipped a pair.",
            Some(Undo) => "You took one back.",
        };
        format!("{} so far. {latest}", counted(settings.answer_count(), "answer"))
    };
    let advice = move || {
        explained(match training.is_on() {
            true => {
                "The ensemble disagrees about this pair. Your answer counts from the next update."
            }
            false => {
                "Training is paused. Press Train, and the agents learn from your answers as you give them."
            }
        })
    };

    view! {
        <p class="figures" role="status">{status}</p>
        <div class="pair">
            <Side pair side=0 label="The left clip" position />
            <Side pair side=1 label="The right clip" position />
        </div>
        <div class="verdicts">{left} {right} {others}</div>
        <Fault fault=judge.fault />
        <div class="bar pair-player">
            <PlayButton is_playing />
            <SpeedChoice speed />
            <input class="grows" type="range" aria-label="Step" min="0" max=last prop:value=move || position.get() as usize on:input=scrub />
            <FramingBar />
        </div>
        <p class="help">{advice}</p>
        <Figures pair />
    }
}

/// A clip that is shorter than the other stays on its last step, and says why.
#[component]
fn Side(
    pair: Memo<Option<Pair>>,
    side: usize,
    label: &'static str,
    position: RwSignal<f32>,
) -> impl IntoView {
    let settings = Settings::get();
    let cast = move |_| {
        let cast = pair.get().and_then(|pair| {
            let drawings = &pair[side].drawings;
            let last = drawings.len().saturating_sub(1) as f32;
            cast_at(drawings, |drawing| drawing, position.get().min(last))
        });
        cast.unwrap_or_default()
    };
    let ending = move || {
        let steps = pair.get()?[side].drawings.len();
        let text = format!("Its episode ends after {}", counted(steps, "step"));
        (steps < settings.experiment.read().preferences.clip_steps as usize)
            .then(|| view! { <p class="badge">{text}</p> })
    };

    view! { <div><Viewport label cast keyless=true barless=true /> {ending}</div> }
}
