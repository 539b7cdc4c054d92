//! A window on the world, which can be zoomed and panned.

use std::sync::Arc;

use glam::Vec2;
use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::html::Canvas;
use leptos::prelude::*;
use rollick_core::film::Film;
use rollick_core::scene::{Bounds, Camera, place_of};
use web_sys::HtmlCanvasElement;

use super::Waiting;
use super::animation::{is_on_screen, on_each_frame};
use super::framing::{Framing, FramingBar};
use super::painter::{Cast, Layers, Look, size_of};
use crate::browser::Media;
use crate::state::Session;
use crate::ui::colours::css;
use crate::ui::take_arrow;

/// An arrow key pans by this share of what is shown.
const KEY_PAN: f32 = 0.1;
/// A pointer that moves further while it is down pans, and picks nothing. It is in the page's pixels.
const CLICK_SLACK: f32 = 6.0;

/// Calls `cast` for each frame in which it can be seen, with the seconds since the one before.
#[component]
pub(super) fn Viewport(
    label: &'static str,
    cast: impl FnMut(f32) -> Cast + 'static,
    /// It leaves room for more below it.
    #[prop(optional)]
    short: bool,
    /// The arrow keys have another use.
    #[prop(optional)]
    keyless: bool,
    /// It has no `FramingBar` of its own.
    #[prop(optional)]
    barless: bool,
    /// The world is this recording's, and not the one that is loaded.
    #[prop(optional)]
    film: Option<RwSignal<Option<Arc<Film>>>>,
    /// It is given the point of the world that is clicked.
    #[prop(optional_no_strip)]
    on_pick: Option<Callback<[f32; 2]>>,
    /// They lie over the picture.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let (session, media, framing) = (Session::get(), Media::get(), expect_context::<Framing>());
    let (scenery, agents) = (NodeRef::<Canvas>::new(), NodeRef::<Canvas>::new());
    let layers = StoredValue::new(Layers::default());
    Effect::new(move || {
        session.running.track();
        layers.set_value(Layers::default());
    });

    let mut cast = cast;
    let mut paint = move |seconds| {
        let canvases = [scenery.get()?, agents.get().filter(|agents| is_on_screen(agents))?];
        let cast = cast(seconds);
        let (film, running) = (film.map(|film| film.get()), session.running.read());
        let (whole, world) = match &film {
            Some(film) => film.as_ref().map(|film| (film.bounds, &film.world))?,
            None => running.as_ref().map(|running| (running.environment.view, &running.world))?,
        };
        let bounds = framing.bounds(whole, place_of(&cast.lead));
        let look = Look { bounds, size: size_of(&canvases[1]), theme: media.theme() };
        let loaded = running.as_ref().filter(|_| film.is_none());
        let labels = || loaded.map(|running| running.environment.labels()).unwrap_or_default();
        layers.write_value().paint(&canvases, look, (world, labels), cast)
    };
    on_each_frame(move |seconds| _ = untrack(|| paint(seconds)));

    let (held_at, pressed_at) = (StoredValue::new(None), StoredValue::new(None));
    let place = |event: &PointerEvent| Vec2::new(event.client_x() as f32, event.client_y() as f32);
    let grab = move |event: PointerEvent| {
        held_at.set_value(Some(place(&event)));
        pressed_at.set_value(Some(place(&event)).filter(|_| event.button() == 0));
        let _ = event_target::<HtmlCanvasElement>(&event).set_pointer_capture(event.pointer_id());
    };
    let drag = move |event: PointerEvent| {
        if let (Some(from), Some(look)) = (held_at.get_value(), layers.read_value().look) {
            held_at.set_value(Some(place(&event)));
            framing.pan(shares(look, from - place(&event)));
        }
    };
    let release = move |event: PointerEvent| {
        let is_click = |from: &Vec2| from.distance(place(&event)) <= CLICK_SLACK;
        let look = pressed_at.get_value().filter(is_click).and(layers.read_value().look);
        if let (Some(on_pick), Some(look)) = (on_pick, look) {
            let offset = Vec2::new(event.offset_x() as f32, event.offset_y() as f32);
            let pixel = offset * window().device_pixel_ratio() as f32;
            on_pick.run(Camera::fitting(look.bounds, look.size).world(pixel).into());
        }
    };
    // A pinch on a touchpad comes as a wheel with Ctrl. A plain wheel scrolls the page.
    let pinch = move |event: WheelEvent| {
        if event.ctrl_key() {
            event.prevent_default();
            framing.zoom_by((-event.delta_y() as f32 / 100.0).clamp(-0.2, 0.2).exp());
        }
    };
    let press = move |event: KeyboardEvent| {
        if !keyless && let Some(direction) = take_arrow(&event) {
            framing.pan(KEY_PAN * direction.as_vec2());
        }
    };
    let sky = move || css(media.theme().sky);

    view! {
        <div class="stage" class:stage-short=short class:picks=on_pick.is_some() class:zoomed=move || framing.is_zoomed() style:background=sky>
            <canvas node_ref=scenery aria-hidden="true" />
            <canvas
                class="stage-agents"
                node_ref=agents
                role="img"
                tabindex="0"
                aria-label=label
                on:pointerdown=grab
                on:pointermove=drag
                on:pointerup=release
                on:lostpointercapture=move |_| _ = held_at.try_set_value(None)
                on:wheel=pinch
                on:keydown=press
            />
            {children.map(|children| children())}
            {(!barless).then(FramingBar)}
            {if film.is_some() { view! { <span class="stage-label">"Recording"</span> }.into_any() } else { Waiting.into_any() }}
        </div>
    }
}

/// A distance on the page, as shares of what is shown.
fn shares(look: Look, distance: Vec2) -> Vec2 {
    let Bounds { low, high } = look.bounds;
    let camera = Camera::fitting(look.bounds, look.size);
    distance * window().device_pixel_ratio() as f32
        / (camera.point(high.into()) - camera.point(low.into()))
}
