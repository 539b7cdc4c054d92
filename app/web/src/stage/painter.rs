//! Paints drawings on a canvas.

use std::f64::consts::TAU;

use glam::Vec2;
use leptos::prelude::window;
use rollick_core::scene::{Bounds, Drawing, Shape};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use super::camera::Camera;
use super::palette::Palette;

const CROWD_OPACITY: f64 = 0.3;
/// In pixels. Anything thinner leaves seams between neighbouring polygons.
const THINNEST_OUTLINE: f64 = 1.2;

/// Paints one frame.
pub(super) struct Painter {
    context: CanvasRenderingContext2d,
    camera: Camera,
    palette: Palette,
}

impl Painter {
    /// Clears the canvas, and gives it a pixel for each of the screen's.
    pub(super) fn begin(canvas: &HtmlCanvasElement, bounds: Bounds) -> Option<Self> {
        let laid_out = Vec2::new(canvas.client_width() as f32, canvas.client_height() as f32);
        let size = (laid_out * window().device_pixel_ratio() as f32).round().as_uvec2();
        if (canvas.width(), canvas.height()) != size.into() {
            canvas.set_width(size.x);
            canvas.set_height(size.y);
        }
        let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
        context.clear_rect(0.0, 0.0, size.x.into(), size.y.into());
        context.set_line_cap("round");
        context.set_line_join("round");
        let camera = Camera::fitting(bounds, size.as_vec2());
        Some(Self { context, camera, palette: Palette::of(canvas) })
    }

    /// Each shape in the colour of its role.
    pub(super) fn paint(&self, drawing: &Drawing) {
        for shape in drawing {
            self.use_colour(self.palette.role(shape.role));
            self.shape(shape, true);
        }
    }

    /// Translucent and in one colour, so that the crowd shows where agents are dense.
    pub(super) fn paint_crowd(&self, drawings: &[Drawing]) {
        self.use_colour(&self.palette.crowd);
        self.context.set_global_alpha(CROWD_OPACITY);
        for shape in drawings.iter().flatten() {
            // An outline over a translucent fill would show as a rim.
            self.shape(shape, shape.corner_count == 2);
        }
        self.context.set_global_alpha(1.0);
    }

    fn use_colour(&self, colour: &str) {
        self.context.set_fill_style_str(colour);
        self.context.set_stroke_style_str(colour);
    }

    fn shape(&self, shape: &Shape, is_outlined: bool) {
        let context = &self.context;
        let radius = f64::from(self.camera.length(shape.radius.max(0.0)));
        let pixel = |corner: &[f32; 2]| self.camera.point(*corner).as_dvec2();
        let corners = || shape.corners.iter().take(shape.corner_count.into()).map(pixel);

        context.begin_path();
        if shape.corner_count == 1 {
            let centre = pixel(&shape.corners[0]);
            context.arc(centre.x, centre.y, radius, 0.0, TAU).expect("the radius is not negative");
            return context.fill();
        }
        corners().for_each(|corner| context.line_to(corner.x, corner.y));
        if shape.corner_count > 2 {
            context.close_path();
            context.fill();
        }
        if is_outlined {
            context.set_line_width(THINNEST_OUTLINE.max(2.0 * radius));
            context.stroke();
        }
    }
}
