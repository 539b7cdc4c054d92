//! Paints drawings into pixels, as the page paints them on its canvas.

use glam::{UVec2, Vec2};
use rollick_core::scene::{Bounds, Camera, Drawing, Label, Role, Shape, THINNEST_OUTLINE, Theme};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform,
};

use crate::sheet::png::{colour, write};
use crate::text::Run;

#[derive(Clone)]
pub struct Picture {
    pub(crate) pixmap: Pixmap,
    pub(crate) theme: Theme,
    camera: Camera,
}

impl Picture {
    /// An environment without its agents. `size` is in pixels, and not zero.
    pub fn of_world(world: &Drawing, bounds: Bounds, size: UVec2, theme: Theme) -> Self {
        let mut pixmap = Pixmap::new(size.x, size.y).expect("the picture has a size");
        pixmap.fill(colour(theme.sky, 1.0));
        Self { pixmap, theme, camera: Camera::fitting(bounds, size.as_vec2()) }.with(world)
    }

    /// Each shape in the colour of its role.
    pub fn with(mut self, drawing: &[Shape]) -> Self {
        for shape in drawing {
            self.shape(shape, colour(self.theme.colour(shape.role), 1.0), true);
        }
        self
    }

    pub fn with_crowd<'a>(mut self, agents: impl IntoIterator<Item = &'a Drawing>) -> Self {
        let colour = colour(self.theme.crowd, Theme::CROWD_OPACITY);
        for shape in agents.into_iter().flatten() {
            self.shape(shape, colour, shape.corner_count == 2);
        }
        self
    }

    pub fn with_labels(mut self, labels: &[Label]) -> Self {
        let (size, ink) = (self.camera.length(Label::SIZE), self.theme.colour(Role::Detail));
        for Label { at, text } in labels {
            let Vec2 { x, y } = self.camera.point((*at).into());
            let place = Transform::from_row(size, 0.0, 0.0, -size, x, y);
            write(&mut self.pixmap, &Run::bundled(text, false), place, ink);
        }
        self
    }

    /// One line, centred, with its baseline `y` pixels from the top.
    pub fn with_caption(mut self, text: &str, y: f32) -> Self {
        const SIZE: f32 = 21.0;
        let run = Run::bundled(text, false);
        let left = (self.pixmap.width() as f32 - SIZE * run.width) / 2.0;
        let place = Transform::from_row(SIZE, 0.0, 0.0, -SIZE, left, y);
        write(&mut self.pixmap, &run, place, self.theme.colour(Role::Limb));
        self
    }

    pub fn to_png(&self) -> Vec<u8> {
        self.pixmap.encode_png().expect("memory can be written to")
    }

    /// Returns its height and width, and the red, green and blue of each pixel, row by row.
    pub fn to_rgb(&self) -> ([usize; 2], Vec<u8>) {
        let pixels = self.pixmap.pixels().iter();
        let channels = pixels.flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
        ([self.pixmap.height(), self.pixmap.width()].map(|side| side as usize), channels.collect())
    }

    fn shape(&mut self, shape: &Shape, colour: Color, is_outlined: bool) {
        let radius = self.camera.length(shape.radius.max(0.0));
        let mut path = PathBuilder::new();
        for Vec2 { x, y } in shape.corners().map(|corner| self.camera.point(corner)) {
            match shape.corner_count {
                1 => path.push_circle(x, y, radius),
                _ if path.is_empty() => path.move_to(x, y),
                _ => path.line_to(x, y),
            }
        }
        if shape.corner_count > 2 {
            path.close();
        }
        // There is none where a corner is not finite.
        let Some(path) = path.finish() else { return };
        let (mut paint, unmoved) = (Paint::default(), Transform::identity());
        paint.set_color(colour);
        if shape.corner_count != 2 {
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, unmoved, None);
        }
        if is_outlined && shape.corner_count > 1 {
            let width = THINNEST_OUTLINE.max(2.0 * radius);
            let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
            let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &paint, &stroke, unmoved, None);
        }
    }
}
