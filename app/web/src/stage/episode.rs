//! Plays the steps of one episode, with the controls to move through them.

use leptos::prelude::*;
use rollick_core::Experiment;
use rollick_core::message::Step;
use rollick_core::scene::{Drawing, place_of};

use super::painter::Cast;
use super::playback::blended;
use super::player::{PlayButton, SpeedChoice, autoplay};
use super::viewport::Viewport;
use crate::state::Session;
use crate::ui::{Line, Style};

#[component]
pub(super) fn EpisodePlayer(
    label: &'static str,
    steps: RwSignal<Vec<Step>>,
    /// The position is counted in steps.
    position: RwSignal<f32>,
    /// The position in words.
    place: Signal<Option<String>>,
    /// The most steps that the episode may come to. With fewer, the picture waits and does not start over.
    #[prop(optional, into)]
    expected: Signal<usize>,
    /// Called for each frame in which the stage can be seen.
    #[prop(optional)]
    on_frame: Option<Callback<()>>,
) -> impl IntoView {
    let (session, is_playing, speed) = (Session::get(), autoplay(), RwSignal::new(1.0));
    let cursor = Memo::new(move |_| position.get() as usize);
    let has_turns = session.environment().is_some_and(|environment| environment.has_turns());
    let cast = move |seconds: f32| {
        on_frame.inspect(|on_frame| on_frame.run(()));
        let steps = steps.read();
        let has_more = steps.len() < expected.get();
        if is_playing.get() && !steps.is_empty() {
            let next = position.get() + seconds * speed.get() * session.steps_per_second();
            let count = steps.len() as f32;
            position.set(if has_more { next.min(count - 1.0) } else { next % count });
        }
        if has_turns {
            // A piece neither glides nor leaves a trail.
            let lead = steps.get(cursor.get()).map(|step| step.drawing.clone());
            return Cast { lead: lead.unwrap_or_default(), ..Cast::default() };
        }
        cast_at(&steps, |step| &step.drawing, position.get()).unwrap_or_default()
    };

    let last = move || steps.read().len().saturating_sub(1);
    let end = move || last().max(expected.get().saturating_sub(1));
    let go_to = move |step: usize| {
        is_playing.set(false);
        position.set(step.min(untrack(last)) as f32);
    };
    let scrub = move |event| go_to(event_target_value(&event).parse().unwrap_or(0));
    let back = move |_| go_to(cursor.get_untracked().saturating_sub(1));
    let forward = move |_| go_to(cursor.get_untracked() + 1);

    view! {
        <Viewport label cast short=true />
        <div class="bar">
            <PlayButton is_playing />
            <div class="tabs">
                <button aria-label="Step back" title="Step back" on:click=back>"‹"</button>
                <button aria-label="Step forward" title="Step forward" on:click=forward>"›"</button>
            </div>
            <SpeedChoice speed />
            <input class="grows" type="range" aria-label="Step" min="0" max=end prop:value=move || position.get() as usize on:input=scrub />
            <span class="muted figures place">{place}</span>
        </div>
    }
}

/// The agent at a position among its steps, with its trail.
pub(super) fn cast_at<T>(steps: &[T], drawing: fn(&T) -> &Drawing, position: f32) -> Option<Cast> {
    let now = position as usize;
    let step = steps.get(now)?;
    let lead =
        blended(drawing(step), drawing(steps.get(now + 1).unwrap_or(step)), position.fract());
    let trail = steps[..=now].iter().filter_map(|step| place_of(drawing(step))).collect();
    Some(Cast { lead, others: Vec::new(), trail })
}

/// What each term pays at each step of an episode.
pub(super) fn paid_by_term(settings: &Option<Experiment>, steps: &[Step]) -> Vec<Line> {
    let line = |(index, (name, weight)): (usize, (String, f64))| {
        let paid = steps.iter().map_while(|step| Some(f64::from(*step.terms.get(index)?) * weight));
        Line::by_step(Style::of_term(index, &name), paid)
    };
    settings.iter().flat_map(Experiment::prices).enumerate().map(line).collect()
}
