//! Which part of the world the stage shows.

use glam::Vec2;
use leptos::prelude::*;
use rollick_core::scene::Bounds;

const CLOSEST: f32 = 8.0;

#[derive(Clone, Copy)]
pub(super) struct Framing {
    zoom: RwSignal<f32>,
    /// Off, the middle stays where it is.
    follows: RwSignal<bool>,
    /// The middle of the latest frame, as shares of the world's width and height.
    middle: StoredValue<Vec2>,
}

impl Framing {
    pub(super) fn new() -> Self {
        let middle = StoredValue::new(Vec2::splat(0.5));
        Self { zoom: RwSignal::new(1.0), follows: RwSignal::new(true), middle }
    }

    pub(super) fn reset(self) {
        self.zoom.set(1.0);
        self.follows.set(true);
    }

    pub(super) fn is_zoomed(self) -> bool {
        self.zoom.get() > 1.0
    }

    pub(super) fn zoom_by(self, factor: f32) {
        self.zoom.update(|zoom| *zoom = (*zoom * factor).clamp(1.0, CLOSEST));
    }

    /// Moves the view by shares of what is shown.
    pub(super) fn pan(self, shares: Vec2) {
        self.follows.set(false);
        let moved = self.middle.get_value() + shares / self.zoom.get_untracked();
        self.middle.set_value(moved.clamp(Vec2::ZERO, Vec2::ONE));
    }

    /// The part of `world` to show, with the followed agent at `place`.
    pub(super) fn bounds(self, world: Bounds, place: Option<Vec2>) -> Bounds {
        let (low, size) = (Vec2::from(world.low), Vec2::from(world.high) - Vec2::from(world.low));
        let half = Vec2::splat(0.5 / self.zoom.get_untracked());
        if self.follows.get_untracked() {
            let place = place.filter(|place| place.is_finite());
            let wanted = place.map_or(self.middle.get_value(), |place| (place - low) / size);
            self.middle.set_value(wanted.clamp(half, 1.0 - half));
        }
        let corner = |offset: Vec2| (low + size * (self.middle.get_value() + offset)).into();
        Bounds { low: corner(-half), high: corner(half) }
    }
}

#[component]
pub(super) fn FramingBar() -> impl IntoView {
    let Framing { zoom, follows, .. } = expect_context();
    let set_zoom = move |event| zoom.set(event_target_value(&event).parse().unwrap_or(1.0));

    view! {
        <div class="stage-corner">
            <label class="check" hidden=move || zoom.get() == 1.0><input type="checkbox" bind:checked=follows /> "Follow"</label>
            <label class="check">
                <span class="zoom-name">"Zoom"</span>
                <input type="range" aria-label="Zoom" min="1" max=CLOSEST step="0.1" prop:value=zoom on:input=set_zoom />
            </label>
        </div>
    }
}
