//! The controls that every moving view has.

use leptos::prelude::*;

use crate::browser::Media;
use crate::ui::menu;

/// Starts or holds motion.
#[component]
pub(crate) fn PlayButton(
    is_playing: RwSignal<bool>,
    /// What it says while motion is held.
    #[prop(default = "Play")]
    name: &'static str,
) -> impl IntoView {
    let toggle = move |_| is_playing.set(!is_playing.get_untracked());
    let label = move || if is_playing.get() { "Hold" } else { name };
    let icon = move || if is_playing.get() { "pause" } else { "play" };

    view! { <button class="small play" data-icon=icon on:click=toggle>{label}</button> }
}

/// Motion starts by itself, unless the user has asked for less of it.
pub(crate) fn autoplay() -> RwSignal<bool> {
    RwSignal::new(!Media::get().reduces_motion.get_untracked())
}

/// A multiple of the environment's natural speed.
#[component]
pub(super) fn SpeedChoice(speed: RwSignal<f32>) -> impl IntoView {
    let speeds = [(0.1, "⅒×"), (0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×")];
    menu("Speed", speeds, move || speed.get(), move |chosen| speed.set(chosen))
}
