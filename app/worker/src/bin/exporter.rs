//! Makes exports in a Web Worker of its own, which is loaded only when one is wanted.

use rollick_core::message::Exported;
use rollick_core::wire::encode;
use rollick_export::text::{Canvas, Ink, Run, boxes};
use wasm_bindgen::prelude::*;

fn main() {
    rollick_worker::listen(|request| {
        let answer = rollick_export::export(request, &painted).unwrap_or_else(Exported::Refused);
        rollick_worker::post(&encode(&answer));
    });
    rollick_worker::post(&encode(&Exported::Ready));
}

/// A page cannot read the system's font files, but the browser can paint with them.
fn painted(text: &str, is_right_to_left: bool) -> Vec<Run> {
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
