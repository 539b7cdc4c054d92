//! The inputs and the outputs of the network, by name.

use leptos::prelude::*;
use rollick_core::actor::Actor;
use rollick_core::message::Step;
use rollick_core::number::significant;

use crate::state::Session;

const MOST_INPUTS: usize = 12;
/// The steps of an episode that decide which inputs are shown, where there are too many.
const SAMPLED_STEPS: usize = 8;
/// An input is marked if the action depends on it by this share of the most that it does on any.
const MARKED_SHARE: f32 = 0.7;

/// The inputs to show, in their own order: those that change in the episode, and then those that its
/// actions depend on most.
pub(super) fn busiest_inputs(actor: &Actor, steps: &[Step]) -> Vec<usize> {
    let mut totals = vec![0f32; steps.first().map_or(0, |step| step.observation.len())];
    for step in steps.iter().step_by(steps.len().div_ceil(SAMPLED_STEPS).max(1)) {
        totals.iter_mut().zip(actor.dependence(&step.observation)).for_each(|(sum, it)| *sum += it);
    }
    let changes =
        |at: usize| steps.iter().any(|step| step.observation[at] != steps[0].observation[at]);
    let merits = Vec::from_iter((0..totals.len()).map(|at| (changes(at), totals[at].to_bits())));
    let outranks = |a: usize, b: usize| merits[a].cmp(&merits[b]).then(b.cmp(&a)).is_gt();
    let rank = |input| (0..totals.len()).filter(|other| outranks(*other, input)).count();
    (0..totals.len()).filter(|input| rank(*input) < MOST_INPUTS).collect()
}

#[component]
pub(super) fn Inputs(
    names: Memo<Vec<String>>,
    shown: Memo<Vec<usize>>,
    observation: Memo<Option<Vec<f32>>>,
    dependence: Memo<Vec<f32>>,
) -> impl IntoView {
    let input = move |at: usize| {
        let value = move || Some(significant((*observation.read().as_ref()?.get(at)?).into(), 2));
        let share = move || {
            let all = dependence.read();
            let most = all.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            all.get(at).map_or(0.0, |own| own / most)
        };
        row(
            names.read().get(at).cloned().unwrap_or_default(),
            Signal::derive(value),
            Signal::derive(share),
            MARKED_SHARE,
        )
    };
    view! { <ul class="network-rows" aria-label="Inputs">{move || shown.get().into_iter().map(input).collect_view()}</ul> }
}

/// The probability of each choice, or the mean of each control within its range.
#[component]
pub(super) fn Outputs(step: Signal<Option<Step>>) -> impl IntoView {
    let environment = Session::get().environment()?;
    let number = move |at: usize| step.read().as_ref()?.policy.get(at).copied();
    let choice = |(at, name): (usize, &String)| {
        let value = Signal::derive(move || Some(format!("{:.0}%", 100.0 * number(at)?)));
        row(name.clone(), value, Signal::derive(move || number(at).unwrap_or(0.0)), 0.5)
    };
    let control = |(at, name): (usize, &String)| {
        let [low, high] = environment.controls[at].range;
        let value = Signal::derive(move || Some(significant(number(at)?.into(), 2)));
        let share = move || number(at).map_or(0.0, |mean| (mean - low) / (high - low));
        row(name.clone(), value, Signal::derive(share), f32::INFINITY)
    };
    let choices = environment.choices.keys().enumerate().map(choice);
    let rows = Vec::from_iter(choices.chain(environment.controls.keys().enumerate().map(control)));
    Some(view! { <ul class="network-rows outputs" aria-label="Outputs">{rows}</ul> })
}

/// A name and a value over a bar, which fills `share` of the row. It is marked from `marked` up.
fn row(name: String, value: Signal<Option<String>>, share: Signal<f32>, marked: f32) -> AnyView {
    let width = move || format!("{:.0}%", 100.0 * share.get().clamp(0.0, 1.0));
    let (title, is_marked) = (name.clone(), move || share.get() >= marked);
    view! { <li class:marked=is_marked style:--share=width><span title=title>{name}</span> " " <span>{value}</span></li> }.into_any()
}
