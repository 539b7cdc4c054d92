//! A pair in numbers: all that the reward networks see, and a way to judge without the pictures.

use leptos::prelude::*;
use rollick_core::message::Clip;
use rollick_core::number::significant;

use super::judge::Pair;
use crate::state::Settings;

#[component]
pub(super) fn Figures(pair: Memo<Option<Pair>>) -> impl IntoView {
    let environment = untrack(|| Settings::get().environment.get());
    let choices = environment.choices.keys().map(|choice| format!("share of {choice}"));
    let names = environment.observation.keys().cloned().chain(choices);
    let names: Vec<_> = names.chain(environment.controls.keys().cloned()).collect();
    let width = names.len();
    let row = |(at, name): (usize, String)| {
        let cell = |side: usize| view! { <td>{move || mean(&pair.get()?[side], at, width)}</td> };
        view! { <tr><th scope="row">{name}</th> {[0, 1].map(cell)}</tr> }
    };

    view! {
        <details>
            <summary>"What the reward networks see"</summary>
            <table class="tally">
                <tr><th>"Mean of"</th><th>"Left"</th><th>"Right"</th></tr>
                {names.into_iter().enumerate().map(row).collect_view()}
            </table>
        </details>
    }
}

/// Of one of the `width` inputs of each step.
fn mean(clip: &Clip, at: usize, width: usize) -> Option<String> {
    let sum: f32 = clip.inputs.iter().skip(at).step_by(width).sum();
    let steps = Some(clip.drawings.len()).filter(|steps| *steps > 0)?;
    Some(significant(f64::from(sum) / steps as f64, 2))
}
