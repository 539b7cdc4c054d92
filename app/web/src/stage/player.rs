//! The controls that every moving view has.

use leptos::prelude::*;

use crate::media::Media;

/// Starts or holds motion.
#[component]
pub(super) fn PlayButton(is_playing: RwSignal<bool>) -> impl IntoView {
    let toggle = move |_| is_playing.set(!is_playing.get_untracked());
    let (label, icon) = (
        move || if is_playing.get() { "Hold" } else { "Play" },
        move || if is_playing.get() { "pause" } else { "play" },
    );

    view! { <button class="small play" data-icon=icon on:click=toggle>{label}</button> }
}

/// Motion starts by itself, unless the user has asked for less of it.
pub(super) fn autoplay() -> RwSignal<bool> {
    RwSignal::new(!Media::get().reduces_motion.get_untracked())
}

/// A multiple of the environment's natural speed.
#[component]
pub(super) fn SpeedChoice(speed: RwSignal<f32>) -> impl IntoView {
    let choose = move |event| speed.set(event_target_value(&event).parse().unwrap_or(1.0));
    let option = |(value, name): (f32, &'static str)| view! { <option value=value prop:selected=move || speed.get() == value>{name}</option> };
    let speeds = [(0.1, "⅒×"), (0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×")];

    view! { <select class="small" aria-label="Speed" on:change=choose>{speeds.map(option)}</select> }
}
