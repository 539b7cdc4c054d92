//! What the stage shows where nothing can be trained.

use leptos::prelude::*;

use super::player::{PlayButton, autoplay};
use crate::browser::desktop::is_desktop;

/// A film of real training's results, and the way to train without a browser.
#[component]
pub(super) fn Recording() -> impl IntoView {
    let is_playing = autoplay();
    let source =
        move || if is_playing.get() { "gallery/recording.gif" } else { "gallery/recording.png" };

    view! {
        <figure class="recording">
            <div class="stage">
                <img src=source alt="Cars race round a track, and then spin among its coins" />
            </div>
            <figcaption class="bar">
                <PlayButton is_playing />
                <p class="grows">
                    <strong>"This is a recording."</strong>
                    " Cars learn to race. Then they are paid for coins too, and learn to spin."
                </p>
            </figcaption>
        </figure>
        <Show when=|| !is_desktop()>
            <p class="muted">"The native build needs no browser. In a clone of Rollick, with Rust installed:"</p>
            <pre><code>"cargo install --path app/cli\nrollick train racer-coins"</code></pre>
        </Show>
    }
}
