//! The cells of a map, under a pointer or the keyboard.

use glam::{IVec2, Vec2};
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use rollick_core::environment::{Cell, Map};

use super::brush::{size_of, stroke};
use super::painter::Kinds;
use crate::browser::Media;
use crate::ui::take_arrow;

/// `commit` gets the map once, when a stroke ends.
#[component]
pub(super) fn Sheet(
    kinds: Kinds,
    map: Memo<Map>,
    brush: RwSignal<usize>,
    commit: impl Fn(Map) + Copy + 'static,
) -> impl IntoView {
    let (media, sheet) = (Media::get(), NodeRef::<Div>::new());
    let size = Memo::new(move |_| size_of(&map.read()));
    let aimed = RwSignal::new(IVec2::ZERO);
    let cursor = Memo::new(move |_| aimed.get().min(size.get() - 1).max(IVec2::ZERO));
    // While a pointer is down.
    let wet = RwSignal::new(None::<Map>);
    let shown = Memo::new(move |_| wet.get().unwrap_or_else(|| map.get()));
    let painted = move |kind: usize, to: IVec2| {
        let mut map = map.get_untracked();
        // A unique kind covers only the cell where it ends up.
        if !kinds.with(|grid| grid.cells[kind].unique) {
            map = shown.get_untracked();
        }
        kinds.with(|grid| stroke(grid, &mut map, kind, cursor.get_untracked(), to));
        map
    };

    let cell_under = move |event: &PointerEvent| {
        let frame = sheet.get_untracked()?.get_bounding_client_rect();
        let [x, y] = [event.client_x(), event.client_y()].map(|at| at as f64);
        let (x, y) = ((x - frame.left()) / frame.width(), (y - frame.top()) / frame.height());
        let cell = Vec2::new(x as f32, y as f32) * size.get_untracked().as_vec2();
        Some(cell.as_ivec2().min(size.get_untracked() - 1).max(IVec2::ZERO))
    };
    let paint_to = move |cell: IVec2| {
        wet.set(Some(painted(brush.get_untracked(), cell)));
        aimed.set(cell);
    };
    let press = move |event: PointerEvent| {
        if let Some(cell) = cell_under(&event).filter(|_| event.button() == 0) {
            sheet.get_untracked().map(|sheet| sheet.set_pointer_capture(event.pointer_id()));
            aimed.set(cell);
            paint_to(cell);
        }
    };
    let drag = move |event: PointerEvent| {
        cell_under(&event).filter(|_| wet.read_untracked().is_some()).map(paint_to);
    };
    let release = move |_| wet.try_update(Option::take).flatten().into_iter().for_each(commit);
    let on_key = move |event: KeyboardEvent| {
        let (key, here) = (event.key(), cursor.get_untracked());
        let is_typed = |cell: &Cell| cell.symbol().to_string().eq_ignore_ascii_case(&key);
        let typed = kinds.with(|grid| grid.cells.values().position(is_typed));
        match (key.as_str(), typed) {
            _ if event.ctrl_key() || event.meta_key() => return,
            // Rows are counted downwards.
            _ if let Some(to) = take_arrow(&event) => aimed.set(here + to * IVec2::new(1, -1)),
            (" " | "Enter", _) => commit(painted(brush.get_untracked(), here)),
            (_, Some(kind)) => commit(painted(kind, here)),
            _ => return,
        }
        event.prevent_default();
    };

    let kind_at = move |at: IVec2| shown.read().get(at.y as usize)?.get(at.x as usize).copied();
    let cell = move |at: IVec2| {
        let kind = Memo::new(move |_| kind_at(at).unwrap_or_default());
        let colour = move |which: usize| move || kinds.colours(kind.get(), media)[which].clone();
        let symbol =
            move || (kind.get() > 0).then(|| kinds.with(|grid| grid.cells[kind.get()].symbol()));
        view! { <span aria-hidden="true" class:aimed=move || cursor.get() == at style:background=colour(0) style:color=colour(1)>{symbol}</span> }
    };
    let cells = move || {
        let IVec2 { x: columns, y: rows } = size.get();
        (0..columns * rows).map(|at| cell(IVec2::new(at % columns, at / columns))).collect_view()
    };
    let reading = move || {
        let (at, kind) = (cursor.get() + 1, kind_at(cursor.get())?);
        let name = kinds.with(|grid| grid.cells.keys()[kind].clone());
        Some(format!("Row {}, column {}: {name}.", at.y, at.x))
    };

    view! {
        <div
            class="sheet"
            node_ref=sheet
            role="application"
            tabindex="0"
            aria-label="Cells of the map"
            aria-describedby="sheet-keys"
            style=("--columns", move || size.get().x.to_string())
            on:pointerdown=press
            on:pointermove=drag
            on:lostpointercapture=release
            on:keydown=on_key
        >
            {cells}
        </div>
        <p class="help" id="sheet-keys">"Drag, or use the arrow keys and Space."</p>
        <p class="sheet-reading" role="status">{reading}</p>
    }
}
