//! One side of a finite world's map, with its axes.

use glam::IVec2;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Canvas;
use leptos::prelude::*;
use rollick_core::number::significant;

use super::Board;
use super::drawing::Drawing;
use super::table::Side;
use crate::browser::Media;
use crate::stage::map::pointer::{marker, place_of};
use crate::stage::map::{axis_title, measured};
use crate::stage::painter::cleared;
use crate::state::Session;
use crate::ui::take_arrow;

#[component]
pub(super) fn Panel(board: Board, side: Side, #[prop(into)] title: String) -> impl IntoView {
    let Board { environment, axes, table, slice, values, pointed, .. } = board;
    let has_values = side != Side::Learned || Session::get().has_values();
    let values = move || values.get().filter(|_| has_values);
    let (media, canvas) = (Media::get(), NodeRef::<Canvas>::new());
    let (size, has_bars) = (measured(canvas), axes.read_value().up.is_none());
    Effect::new(move |_| {
        let (environment, slice, table) = (environment.get_value(), slice.get()?, table.get()?);
        let drawing = Drawing {
            context: cleared(&canvas.get()?, size.get())?,
            size: size.get().as_dvec2(),
            theme: media.theme(),
            environment: &environment,
            slice: &slice,
            values: values(),
        };
        let draw = if has_bars { Drawing::bars } else { Drawing::cells };
        draw(&drawing, &table, side);
        Some(())
    });

    let cells = Memo::new(move |_| slice.read().as_ref().map_or(IVec2::ONE, |slice| slice.size));
    let aim =
        move |cell: IVec2| pointed.set(Some(cell.clamp(IVec2::ZERO, cells.get_untracked() - 1)));
    let point = move |event| aim((place_of(&event) * cells.get_untracked().as_vec2()).as_ivec2());
    // A finger leaves as it lifts, just when the reading can be seen.
    let leave = move |event: PointerEvent| {
        if event.pointer_type() == "mouse" {
            pointed.try_set(None);
        }
    };
    let press = move |event: KeyboardEvent| {
        if let Some(step) = take_arrow(&event) {
            aim(pointed.get_untracked().map_or(cells.get_untracked() / 2, |from| from + step));
        }
    };
    let marker = move || Some(marker(pointed.get()?, cells.get()));

    let axis = move |axis: usize, variable: usize| {
        let slice = slice.read();
        let (low, size) = slice.as_ref().map(|slice| (slice.low[axis], slice.size[axis]))?;
        let title = axis_title(&environment.read_value(), variable);
        Some(view! { <span>{low}</span> <span>{title}</span> <span>{low + size - 1}</span> })
    };
    let up = move || match (axes.read_value().up, values()) {
        (Some(variable), _) => {
            view! { <p class="map-axis map-up">{axis(1, variable)}</p> }.into_any()
        }
        (None, Some(ends)) => {
            let ends = ends.map(|end| view! { <span>{significant(end.into(), 3)}</span> });
            view! { <p class="map-axis map-up">{ends}</p> }.into_any()
        }
        (None, None) => {
            let name = |name: &String| view! { <span>{name.replace('_', " ")}</span> };
            let names = environment.read_value().choices.keys().map(name).collect_view();
            view! { <p class="map-axis map-choices">{names}</p> }.into_any()
        }
    };
    let shape = move || {
        let cells = cells.get().as_vec2();
        if has_bars { 1.1 } else { cells.x / cells.y }.to_string()
    };
    let label = match side {
        Side::Learned => "The learned policy, state by state".into(),
        Side::Optimal => "The optimal policy, state by state".into(),
        Side::Reading(_) => format!("{title}, state by state"),
    };

    view! {
        <div class="finite-side" style=("--shape", shape)>
            <h3>{title}</h3>
            {up}
            <div class="finite-plot">
                <canvas
                    node_ref=canvas
                    role="img"
                    tabindex="0"
                    aria-label=label
                    on:pointerdown=point
                    on:pointermove=point
                    on:pointerleave=leave
                    on:keydown=press
                />
                {marker}
            </div>
            <p class="map-axis map-across">{move || axis(0, axes.read_value().across)}</p>
        </div>
    }
}
