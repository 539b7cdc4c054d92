//! A game's choices: as buttons with their keys, and as parts of the stage to point at.

use std::sync::Arc;

use glam::Vec2;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use rollick_core::Environment;
use rollick_core::environment::{Allowed, Choice};
use rollick_core::scene::Bounds;

use super::table::Table;
use crate::stage::drive::held::Held;
use crate::stage::drive::keys::{choice_of, keys_of, symbol};

/// For a game that waits for each move.
#[component]
pub(super) fn Choices(environment: Arc<Environment>, table: Table) -> impl IntoView {
    let (down, world) = (RwSignal::new(Vec::<String>::new()), environment.clone());
    let press = move |()| {
        let down = down.get_untracked();
        // A key that is still held has had its move, so only the one just pressed can complete another.
        let is_new = |choice: &usize| {
            let chord = world.choices[*choice].key.as_deref().unwrap_or_default();
            keys_of(chord).any(|key| down.last().is_some_and(|latest| latest == key))
        };
        if let Some(choice) = choice_of(&world, &down, table.allowed.get_untracked()).filter(is_new)
        {
            table.choose(choice);
        }
    };
    Held::listen(&environment, down, Callback::new(press));

    let button = |(index, (name, choice)): (usize, (&String, &Choice))| {
        let is_barred = move || (!table.allowed.get().contains(index)).to_string();
        let (key, name) = (choice.key.as_deref().map(symbol), name.replace('_', " "));
        view! {
            <button aria-label=name.clone() aria-disabled=is_barred title=choice.doc.clone() on:click=move |event| table.click(index, &event)>
                {key.map(|key| view! { <kbd>{key}</kbd> })} <span>{name.clone()}</span> <small>{choice.doc.clone()}</small>
            </button>
        }
    };
    let buttons = environment.choices.iter().enumerate().map(button).collect_view();

    view! { <div class="pad choices" role="group" aria-label="Your move">{buttons}</div> }
}

/// It lies over the stage, and fits the world as the painter does. Each area has a button under the stage too, so
/// screen readers are spared these.
#[component]
pub(super) fn Areas(
    environment: Arc<Environment>,
    allowed: RwSignal<Allowed>,
    on_click: impl Fn(usize, &MouseEvent) + Copy + 'static,
    /// It is told of a choice whose area is pressed, and whether that is still so.
    on_hold: impl Fn(usize, bool) + Copy + 'static,
) -> impl IntoView {
    let corner = Vec2::from(environment.view.low);
    let size = Vec2::from(environment.view.high) - corner;
    let area = |(index, (name, choice)): (usize, (&String, &Choice))| {
        let Bounds { low, high } = choice.area?;
        let [low, high] = [low, high].map(|point| 100.0 * (Vec2::from(point) - corner) / size);
        let inset = format!("{}% {}% {}% {}%", 100.0 - high.y, 100.0 - high.x, low.y, low.x);
        Some(view! {
            <div
                class="area"
                class:barred=move || !allowed.get().contains(index)
                style:inset=inset
                on:click=move |event| on_click(index, &event)
                on:pointerdown=move |_| on_hold(index, true)
                on:pointerup=move |_| on_hold(index, false)
                on:pointerleave=move |_| on_hold(index, false)
            >
                <span>{name.replace('_', " ")}</span>
            </div>
        })
    };
    let areas = environment.choices.iter().enumerate().filter_map(area).collect_view();

    view! { <div class="areas" aria-hidden="true"><div style=("--ratio", (size.x / size.y).to_string())>{areas}</div></div> }
}
