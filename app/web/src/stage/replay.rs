//! One evaluation episode, step by step.

use leptos::html::Canvas;
use leptos::prelude::*;
use rollick_core::message::{Step, View, Viewed};
use rollick_core::number::significant;
use rollick_core::{Experiment, Plan};

use super::animation::on_each_frame;
use super::choice::{AgeChoice, EpisodeChoice};
use super::{Waiting, paint};
use crate::colours;
use crate::curves::{Chart, Line};
use crate::store::{Replaying, Store};

/// The episode on the stage, its reward by term, and what the policy saw and did at the cursor.
#[component]
pub(super) fn Replay() -> impl IntoView {
    let (store, zoom) = (Store::get(), expect_context());
    let canvas = NodeRef::<Canvas>::new();
    let steps = RwSignal::new(Vec::<Step>::new());
    let (position, is_playing, speed) =
        (RwSignal::new(0.0), RwSignal::new(true), RwSignal::new(1.0));
    let cursor = Memo::new(move |_| position.get() as usize);
    let settings =
        Memo::new(move |_| store.running.read().as_ref().map(|running| running.current.clone()));

    Effect::new(move || {
        // An edit changes what the same episode is paid.
        settings.track();
        let Some(Replaying { start, age }) = store.replaying.get() else { return };
        store.view(View::Replay { checkpoint: Some(age), start }, move |viewed| {
            if let Viewed::Replay(replay) = viewed {
                position.try_set(0.0);
                steps.try_set(replay.steps);
            }
        });
    });
    on_each_frame(move |seconds| {
        let steps = steps.read_untracked();
        if is_playing.get_untracked() && !steps.is_empty() {
            let advance = seconds * speed.get_untracked() * store.steps_per_second();
            position.set((position.get_untracked() + advance) % steps.len() as f32);
        }
        if let (Some(canvas), Some(step)) =
            (canvas.get_untracked(), steps.get(cursor.get_untracked()))
        {
            paint(&canvas, store, zoom, &step.drawing, &[]);
        }
    });

    let length = move || steps.read().len();
    let scrub = move |event| {
        is_playing.set(false);
        position.set(event_target_value(&event).parse().unwrap_or(0.0));
    };
    let toggle = move |_| is_playing.set(!is_playing.get_untracked());
    let set_speed = move |event| speed.set(event_target_value(&event).parse().unwrap_or(1.0));
    let place = move || {
        let score: f32 = steps.read().iter().map(|step| step.score).sum();
        format!(
            "step {} of {}, score {}",
            (cursor.get() + 1).min(length()),
            length(),
            significant(score.into(), 3)
        )
    };
    let lines = Memo::new(move |_| {
        settings.read().as_ref().map_or(Vec::new(), |settings| timeline(settings, &steps.read()))
    });
    let plan = Memo::new(move |_| {
        settings.get().and_then(|settings| Plan::new(settings).ok()).map(|plan| labels(&plan))
    });
    let readings = move || {
        let (steps, labels) = (steps.read(), plan.get()?);
        let step = steps.get(cursor.get())?;
        let numbers = [&step.value].into_iter().chain(&step.policy).chain(&step.observation);
        let reading = |(label, number): (String, &f32)| view! { <li>{label} " " <strong>{significant((*number).into(), 2)}</strong></li> };
        Some(labels.into_iter().zip(numbers).map(reading).collect_view())
    };

    view! {
        <div class="stage stage-short">
            <canvas node_ref=canvas role="img" aria-label="One episode" />
            <Waiting />
        </div>
        <div class="stage-bar">
            <button class="small" on:click=toggle>{move || if is_playing.get() { "Hold" } else { "Play" }}</button>
            <select class="small" aria-label="Speed" on:change=set_speed>
                <option value="0.25">"¼×"</option>
                <option value="1" selected>"1×"</option>
                <option value="4">"4×"</option>
            </select>
            <input class="grows" type="range" aria-label="Step" min="0" max=move || length().saturating_sub(1) prop:value=cursor on:input=scrub />
            <span class="muted figures">{place}</span>
        </div>
        <div class="stage-bar"><EpisodeChoice /> <AgeChoice /></div>
        <Chart lines span=0.0 marks=Vec::new() at=Signal::derive(move || cursor.get() as f64 + 1.0) />
        <details>
            <summary>"What the policy sees and does"</summary>
            <ul class="legend">{readings}</ul>
        </details>
    }
}

/// What each term pays at each step.
fn timeline(settings: &Experiment, steps: &[Step]) -> Vec<Line> {
    let line = |(index, (name, weight)): (usize, (String, f64))| {
        let paid =
            |(t, step): (u32, &Step)| Some([t.into(), f64::from(*step.terms.get(index)?) * weight]);
        let points = (1..).zip(steps).filter_map(paid).collect();
        Line { label: name, colour: colours::of_term(index), emphasised: false, points }
    };
    settings.prices().into_iter().enumerate().map(line).collect()
}

/// For a step's value, its policy and its observation, in that order.
fn labels(plan: &Plan) -> Vec<String> {
    let choices = plan.environment.choices.keys().map(|choice| format!("chance of {choice}"));
    let actions = choices.chain(plan.environment.controls.keys().cloned());
    ["value".into()].into_iter().chain(actions).chain(plan.observation_names()).collect()
}
