//! Paints drawings on a canvas.

use std::f64::consts::TAU;

use glam::Vec2;
use leptos::prelude::window;
use rollick_core::scene::{
    Bounds, Camera, Drawing, Label, Role, Shape, THINNEST_OUTLINE, Theme, surroundings_of,
};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use crate::ui::colours::css;

const GHOST_OPACITY: f32 = 0.85;

/// A canvas's size, in the screen's pixels.
pub(super) fn size_of(canvas: &HtmlCanvasElement) -> Vec2 {
    let laid_out = Vec2::new(canvas.client_width() as f32, canvas.client_height() as f32);
    (laid_out * window().device_pixel_ratio() as f32).round()
}

/// Clears a canvas, and gives it `size` pixels.
pub(super) fn cleared(canvas: &HtmlCanvasElement, size: Vec2) -> Option<CanvasRenderingContext2d> {
    if (canvas.width(), canvas.height()) != size.as_uvec2().into() {
        canvas.set_width(size.x as u32);
        canvas.set_height(size.y as u32);
    }
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    context.clear_rect(0.0, 0.0, size.x.into(), size.y.into());
    Some(context)
}

/// How the world is seen in one frame.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look {
    pub(super) bounds: Bounds,
    /// The size is in pixels.
    pub(super) size: Vec2,
    pub(super) theme: Theme,
}

/// Who is on the stage in one frame.
#[derive(Default, PartialEq)]
pub(super) struct Cast {
    pub(super) lead: Drawing,
    pub(super) others: Vec<Drawing>,
    /// Where the lead has been.
    pub(super) trail: Vec<Vec2>,
}

/// What two canvases show. The world has one of its own, since it has most of the shapes and seldom changes.
#[derive(Default)]
pub(super) struct Layers {
    pub(super) look: Option<Look>,
    cast: Cast,
}

impl Layers {
    /// Paints what has changed.
    pub(super) fn paint(
        &mut self,
        [scenery, agents]: &[HtmlCanvasElement; 2],
        look: Look,
        (world, labels): (&[Shape], impl FnOnce() -> Vec<Label>),
        cast: Cast,
    ) -> Option<()> {
        if self.look != Some(look) {
            let painter = Painter::begin(scenery, look)?;
            painter.paint(world);
            painter.write(&labels());
        } else if cast == self.cast {
            return None;
        }
        let painter = Painter::begin(agents, look)?;
        let (surroundings, lead) = surroundings_of(&cast.lead);
        painter.paint(surroundings);
        painter.paint_trail(&cast.trail);
        let opacity = if cast.others.len() > 1 { Theme::CROWD_OPACITY } else { GHOST_OPACITY };
        painter.paint_crowd(&cast.others, opacity);
        painter.paint(lead);
        *self = Self { look: Some(look), cast };
        Some(())
    }
}

/// Paints one frame.
struct Painter {
    context: CanvasRenderingContext2d,
    camera: Camera,
    theme: Theme,
}

impl Painter {
    fn begin(canvas: &HtmlCanvasElement, look: Look) -> Option<Self> {
        let context = cleared(canvas, look.size)?;
        context.set_line_cap("round");
        context.set_line_join("round");
        Some(Self { context, camera: Camera::fitting(look.bounds, look.size), theme: look.theme })
    }

    /// Where an agent has been.
    fn paint_trail(&self, places: &[Vec2]) {
        self.use_colour(self.theme.colour(Role::Body));
        self.context.set_global_alpha(0.55);
        self.context.set_line_width(1.5 * window().device_pixel_ratio());
        self.context.begin_path();
        for place in places.iter().map(|place| self.camera.point(*place).as_dvec2()) {
            self.context.line_to(place.x, place.y);
        }
        self.context.stroke();
        self.context.set_global_alpha(1.0);
    }

    /// Each shape in the colour of its role.
    fn paint(&self, drawing: &[Shape]) {
        for shape in drawing {
            self.use_colour(self.theme.colour(shape.role));
            self.shape(shape, true);
        }
    }

    fn write(&self, labels: &[Label]) {
        self.use_colour(self.theme.colour(Role::Detail));
        self.context
            .set_font(&format!("{:.1}px system-ui, sans-serif", self.camera.length(Label::SIZE)));
        for Label { at, text } in labels {
            let at = self.camera.point((*at).into()).as_dvec2();
            drop(self.context.fill_text(text, at.x, at.y));
        }
    }

    /// Translucent, and in one colour.
    fn paint_crowd(&self, drawings: &[Drawing], opacity: f32) {
        self.use_colour(self.theme.crowd);
        self.context.set_global_alpha(opacity.into());
        for shape in drawings.iter().flatten() {
            // An outline over a translucent fill would show as a rim.
            self.shape(shape, shape.corner_count == 2);
        }
        self.context.set_global_alpha(1.0);
    }

    fn use_colour(&self, colour: u32) {
        let colour = &css(colour);
        self.context.set_fill_style_str(colour);
        self.context.set_stroke_style_str(colour);
    }

    fn shape(&self, shape: &Shape, is_outlined: bool) {
        let context = &self.context;
        let radius = f64::from(self.camera.length(shape.radius.max(0.0)));
        let pixel = |corner: Vec2| self.camera.point(corner).as_dvec2();

        context.begin_path();
        if shape.corner_count == 1 {
            let centre = pixel(shape.corners[0].into());
            context.arc(centre.x, centre.y, radius, 0.0, TAU).expect("the radius is not negative");
            return context.fill();
        }
        shape.corners().map(pixel).for_each(|corner| context.line_to(corner.x, corner.y));
        if shape.corner_count > 2 {
            context.close_path();
            context.fill();
        }
        if is_outlined {
            context.set_line_width(f64::from(THINNEST_OUTLINE).max(2.0 * radius));
            context.stroke();
        }
    }
}
