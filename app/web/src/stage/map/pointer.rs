//! The cell of a map that the pointer or the arrow keys are at.

use glam::{IVec2, Vec2};
use leptos::ev::PointerEvent;
use leptos::prelude::*;
use web_sys::HtmlCanvasElement;

/// The pointer's place on a canvas, from (0, 0) at its bottom left to (1, 1) at its top right.
pub(in crate::stage) fn place_of(event: &PointerEvent) -> Vec2 {
    let canvas = event_target::<HtmlCanvasElement>(event);
    let (x, y) = (event.offset_x() as f32, event.offset_y() as f32);
    Vec2::new(x / canvas.client_width() as f32, 1.0 - y / canvas.client_height() as f32)
}

/// A frame round one cell, on a map with this many columns and rows.
pub(super) fn marker(cell: IVec2, cells: IVec2) -> impl IntoView {
    let size = 100.0 / cells.as_vec2();
    let corner = cell.as_vec2() * size;
    let [left, bottom, width, height] =
        [corner.x, corner.y, size.x, size.y].map(|share| format!("{share}%"));
    view! { <div class="map-marker" style:left=left style:bottom=bottom style:width=width style:height=height /> }
}
