//! From world units, with y up, to pixels, with y down.

use glam::{Affine2, Vec2};

use super::Bounds;

#[derive(Clone, Copy)]
pub struct Camera {
    to_pixels: Affine2,
}

impl Camera {
    /// Shows all of `bounds`, centred and undistorted, in a picture of `size` pixels.
    pub fn fitting(bounds: Bounds, size: Vec2) -> Self {
        let (low, high) = (Vec2::from(bounds.low), Vec2::from(bounds.high));
        let scale = (size / (high - low)).min_element();
        let to_pixels = Affine2::from_translation(size / 2.0)
            * Affine2::from_scale(Vec2::new(scale, -scale))
            * Affine2::from_translation(-low.midpoint(high));
        Self { to_pixels }
    }

    pub fn point(self, world: Vec2) -> Vec2 {
        self.to_pixels.transform_point2(world)
    }

    /// The point of the world at a pixel.
    pub fn world(self, pixel: Vec2) -> Vec2 {
        self.to_pixels.inverse().transform_point2(pixel)
    }

    pub fn length(self, world: f32) -> f32 {
        self.to_pixels.matrix2.x_axis.length() * world
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_world_fills_the_width_and_is_centred_upright() {
        let bounds = Bounds { low: [-2.0, 0.0], high: [2.0, 1.0] };
        let camera = Camera::fitting(bounds, Vec2::new(400.0, 300.0));
        assert_eq!(camera.point(bounds.low.into()), Vec2::new(0.0, 200.0));
        assert_eq!(camera.point(bounds.high.into()), Vec2::new(400.0, 100.0));
        assert!(camera.world(Vec2::new(300.0, 150.0)).abs_diff_eq(Vec2::new(1.0, 0.5), 1e-6));
        assert_eq!(camera.length(0.5), 50.0);
    }
}
