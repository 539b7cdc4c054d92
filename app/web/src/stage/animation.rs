//! A loop of animation frames that ends with its component.

use leptos::prelude::*;
use web_sys::Element;

/// After a stall or a hidden tab, motion goes on where it was and does not leap.
const LONGEST_FRAME_SECONDS: f64 = 0.25;

/// Calls `draw` before each repaint, with the seconds since the one before. A hidden tab has none.
pub(super) fn on_each_frame(draw: impl FnMut(f32) + 'static) {
    schedule(StoredValue::new_local(Box::new(draw)), js_sys::Date::now());
}

fn schedule(draw: StoredValue<Box<dyn FnMut(f32)>, LocalStorage>, last_millis: f64) {
    request_animation_frame(move || {
        let millis = js_sys::Date::now();
        let seconds = ((millis - last_millis) / 1000.0).clamp(0.0, LONGEST_FRAME_SECONDS);
        // `draw` is disposed of together with the signals it reads, so it never meets a dead one.
        if draw.try_update_value(|draw| draw(seconds as f32)).is_some() {
            schedule(draw, millis);
        }
    });
}

/// Whether any of the element is laid out and scrolled into the window.
pub(super) fn is_on_screen(element: &Element) -> bool {
    let window_height = window().inner_height().ok().and_then(|height| height.as_f64());
    let place = element.get_bounding_client_rect();
    place.height() > 0.0 && place.bottom() > 0.0 && window_height.is_none_or(|h| place.top() < h)
}
