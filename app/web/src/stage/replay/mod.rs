//! One evaluation episode, step by step.

mod choice;
mod readings;

use leptos::prelude::*;
use rollick_core::message::{Step, View, Viewed};
use rollick_core::number::significant;
use rollick_core::scene::place_of;

use self::choice::{AgeChoice, EpisodeChoice};
use self::readings::Readings;
use super::playback::blended;
use super::player::{PlayButton, SpeedChoice, autoplay};
use super::timeline::paid_by_term;
use super::viewport::{Cast, Viewport};
use crate::curves::{Chart, Line, Style};
use crate::store::{Replaying, Store};

/// The episode on the stage, its reward by term, and what the policy saw and did at the cursor.
#[component]
pub(super) fn Replay() -> impl IntoView {
    let store = Store::get();
    let steps = RwSignal::new(Vec::<Step>::new());
    let (position, is_playing, speed) = (RwSignal::new(0.0), autoplay(), RwSignal::new(1.0));
    let cursor = Memo::new(move |_| position.get() as usize);
    // An edit changes what the same episode is paid.
    let settings = store.running_settings();

    Effect::new(move || {
        let (Some(_), Some(Replaying { start, age })) = (settings.get(), store.replaying()) else {
            return;
        };
        store.view(View::Replay { checkpoint: store.kept_age(age), start }, move |viewed| {
            if let Viewed::Replay(replay) = viewed {
                position.try_set(0.0);
                steps.try_set(replay.steps);
            }
        });
    });
    let cast = move |seconds: f32| {
        let steps = steps.read();
        if is_playing.get() && !steps.is_empty() {
            let advance = seconds * speed.get() * store.steps_per_second();
            position.set((position.get() + advance) % steps.len() as f32);
        }
        cast_at(&steps, position.get()).unwrap_or_default()
    };

    let last = move || steps.read().len().saturating_sub(1);
    let go_to = move |step: usize| {
        is_playing.set(false);
        position.set(step.min(untrack(last)) as f32);
    };
    let scrub = move |event| go_to(event_target_value(&event).parse().unwrap_or(0));
    let back = move |_| go_to(cursor.get_untracked().saturating_sub(1));
    let forward = move |_| go_to(cursor.get_untracked() + 1);
    let place = move || {
        let steps = steps.read();
        let score = significant(steps.iter().map(|step| f64::from(step.score)).sum(), 3);
        (!steps.is_empty())
            .then(|| format!("step {} of {}, score {score}", cursor.get() + 1, steps.len()))
    };
    let lines = Memo::new(move |_| {
        let (steps, settings) = (steps.read(), settings.read());
        let mut lines =
            settings.as_ref().map_or(Vec::new(), |settings| paid_by_term(settings, &steps));
        let style =
            Style { dashed: true, apart: true, ..Style::new("Value estimate (right)", "--ink") };
        lines.push(Line::by_step(style, steps.iter().map(|step| step.value.into())));
        lines
    });
    let step = Signal::derive(move || steps.read().get(cursor.get()).cloned());

    view! {
        <Viewport label="One episode" cast short=true />
        <div class="bar">
            <PlayButton is_playing />
            <div class="tabs">
                <button aria-label="Step back" title="Step back" on:click=back>"‹"</button>
                <button aria-label="Step forward" title="Step forward" on:click=forward>"›"</button>
            </div>
            <SpeedChoice speed />
            <input class="grows" type="range" aria-label="Step" min="0" max=last prop:value=cursor on:input=scrub />
            <span class="muted figures place">{place}</span>
        </div>
        <div class="bar"><EpisodeChoice /> <AgeChoice /></div>
        <Chart name="the reward at each step" lines at=Signal::derive(move || cursor.get() as f64 + 1.0) />
        <Readings step />
    }
}

fn cast_at(steps: &[Step], position: f32) -> Option<Cast> {
    let now = position as usize;
    let step = steps.get(now)?;
    let lead =
        blended(&step.drawing, &steps.get(now + 1).unwrap_or(step).drawing, position.fract());
    let trail = steps[..=now].iter().filter_map(|step| place_of(&step.drawing)).collect();
    Some(Cast { lead, others: Vec::new(), trail })
}
