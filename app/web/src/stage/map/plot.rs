//! The map itself, with its axes and its scale.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Canvas;
use leptos::prelude::*;
use rollick_core::Environment;
use rollick_core::number::significant;
use web_sys::HtmlCanvasElement;

use super::grid::{SIDE, cell_at};
use super::pointer::{marker, place_of};
use super::scale::{choice_legend, ramp};
use super::shading::{Shading, Shown};
use super::survey::Survey;
use super::{axis_title, measured};
use crate::stage::Waiting;
use crate::stage::painter::cleared;
use crate::ui::colours::css;
use crate::ui::take_arrow;

#[component]
pub(super) fn Plot(
    environment: StoredValue<Arc<Environment>>,
    survey: RwSignal<Option<Arc<Survey>>>,
    shown: RwSignal<Shown>,
    shows_visits: RwSignal<bool>,
) -> impl IntoView {
    let canvas = NodeRef::<Canvas>::new();
    let shading = Memo::new(move |_| {
        Some(Shading::new(shown.get(), &environment.read_value(), &survey.read().as_ref()?.cells))
    });
    let size = measured(canvas);
    Effect::new(move |_| {
        let (survey, shading) = (survey.get()?, shading.get()?);
        paint(
            &canvas.get()?,
            size.get(),
            &survey,
            |cell| shading.colour(&survey.cells[cell]),
            shown.get().is_estimate(),
            shows_visits.get(),
        )
    });

    let pointed = RwSignal::new(None::<usize>);
    let point = move |event: PointerEvent| pointed.set(Some(cell_at(place_of(&event))));
    let press = move |event: KeyboardEvent| {
        let Some(IVec2 { x, y }) = take_arrow(&event) else { return };
        let from = pointed.get_untracked().unwrap_or(cell_at(Vec2::splat(0.5)));
        let to = from.checked_add_signed((x + y * SIDE as i32) as isize);
        pointed.set(to.filter(|cell| *cell < SIDE * SIDE).or(Some(from)));
    };
    let marker = move || {
        let (cell, side) = (pointed.get()? as i32, SIDE as i32);
        Some(marker(IVec2::new(cell % side, cell / side), IVec2::splat(side)))
    };
    let reading = move || {
        let (cell, survey, environment) = (pointed.get()?, survey.read(), environment.read_value());
        let Survey { wanted, cells, .. } = survey.as_deref()?;
        let [across, up] = [0, 1].map(|axis| {
            let name = &environment.state.keys()[wanted.grid.axes[axis]];
            format!("{name} = {}", significant(wanted.grid.middle(cell)[axis].into(), 3))
        });
        Some(format!("At {across}, {up}: {}", shown.get().describe(&environment, cells.get(cell)?)))
    };

    view! {
        <div class="map">
            <p class="map-axis map-up">{axis(environment, survey, 1)}</p>
            <div class="stage">
                <canvas
                    node_ref=canvas
                    role="img"
                    tabindex="0"
                    aria-label="The policy over two state variables"
                    on:pointermove=point
                    on:pointerleave=move |_| _ = pointed.try_set(None)
                    on:keydown=press
                />
                {marker}
                <Waiting />
            </div>
            <p class="map-axis map-across">{axis(environment, survey, 0)}</p>
        </div>
        <div class="bar">
            {move || shading.get().map(|shading| scale(&shading, &environment.read_value()))}
            <span class="muted figures" role="status">{reading}</span>
        </div>
    }
}

/// An axis's title, between its two ends.
pub(super) fn axis(
    environment: StoredValue<Arc<Environment>>,
    survey: RwSignal<Option<Arc<Survey>>>,
    axis: usize,
) -> impl IntoView {
    move || {
        let (survey, environment) = (survey.read(), environment.read_value());
        let grid = &survey.as_ref()?.wanted.grid;
        let title = axis_title(&environment, grid.axes[axis]);
        let [low, high] = [grid.low, grid.high].map(|end| significant(end[axis].into(), 3));
        Some(view! { <span>{low}</span> <strong>{title}</strong> <span>{high}</span> })
    }
}

fn scale(shading: &Shading, environment: &Environment) -> AnyView {
    match shading.ramp() {
        Some(colours) => ramp(colours, shading.ends).into_any(),
        None => choice_legend(environment).into_any(),
    }
}

/// A cell with no colour stays empty.
pub(super) fn paint(
    canvas: &HtmlCanvasElement,
    size: Vec2,
    survey: &Survey,
    colour: impl Fn(usize) -> Option<u32>,
    fades_guesses: bool,
    shows_visits: bool,
) -> Option<()> {
    let context = cleared(canvas, size)?;
    let pixel = |place: Vec2| (Vec2::new(place.x, 1.0 - place.y) * size).round().as_dvec2();
    for (cell, &is_guess) in survey.guesses.iter().enumerate().take(survey.cells.len()) {
        let Some(colour) = colour(cell) else { continue };
        let corner = Vec2::new((cell % SIDE) as f32, (cell / SIDE) as f32);
        let (from, to) = (pixel(corner / SIDE as f32), pixel((corner + 1.0) / SIDE as f32));
        context.set_global_alpha(if is_guess && fades_guesses { 0.15 } else { 1.0 });
        context.set_fill_style_str(&css(colour));
        context.fill_rect(from.x, from.y, to.x - from.x, to.y - from.y);
    }
    context.set_global_alpha(1.0);
    // Light on dark, so that a dot shows on any colour.
    let dots = [("#1d223059", 3.5), ("#ffffffd0", 1.5)];
    for (colour, width) in dots.into_iter().filter(|_| shows_visits) {
        let width = width * window().device_pixel_ratio();
        context.set_fill_style_str(colour);
        for visit in &survey.visits {
            let corner = pixel(survey.wanted.grid.place_of(visit)) - width / 2.0;
            context.fill_rect(corner.x, corner.y, width, width);
        }
    }
    Some(())
}
