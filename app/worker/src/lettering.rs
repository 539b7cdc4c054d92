//! Text for figures that the exporter's own font lacks.

use rollick_export::text::{Canvas, Ink, Run, boxes};
use wasm_bindgen::prelude::*;

/// A page cannot read the system's font files, but the browser can paint with them.
pub(crate) fn painted(text: &str, is_right_to_left: bool) -> Vec<Run> {
    // Older browsers have no canvas in a worker.
    let Ok(width) = text_width(text, is_right_to_left) else {
        return boxes(text, is_right_to_left);
    };
    let own = text.to_owned();
    let painter = move |&Canvas { size, origin: [x, y], em }: &Canvas, colour: u32| {
        let frame = [size[0] as f32, size[1] as f32, x, y, em, em * width];
        text_pixels(&own, is_right_to_left, &format!("#{colour:06x}"), &frame)
    };
    vec![Run { text: text.into(), is_right_to_left, width, ink: Ink::Painted(Box::new(painter)) }]
}

// These are in `public/worker.js`.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = textWidth)]
    fn text_width(text: &str, is_right_to_left: bool) -> Result<f32, JsValue>;

    #[wasm_bindgen(js_name = textPixels)]
    fn text_pixels(text: &str, is_right_to_left: bool, colour: &str, frame: &[f32]) -> Vec<u8>;
}
