//! From world units, with y up, to a canvas's pixels, with y down.

use glam::{Affine2, Vec2};
use rollick_core::scene::{Bounds, Drawing, Role};

#[derive(Clone, Copy)]
pub(super) struct Camera {
    to_pixels: Affine2,
}

impl Camera {
    /// Shows all of `bounds`, centred and undistorted, on a canvas of `size` pixels.
    pub(super) fn fitting(bounds: Bounds, size: Vec2) -> Self {
        let (low, high) = (Vec2::from(bounds.low), Vec2::from(bounds.high));
        let scale = (size / (high - low)).min_element();
        let to_pixels = Affine2::from_translation(size / 2.0)
            * Affine2::from_scale(Vec2::new(scale, -scale))
            * Affine2::from_translation(-low.midpoint(high));
        Self { to_pixels }
    }

    pub(super) fn point(self, world: [f32; 2]) -> Vec2 {
        self.to_pixels.transform_point2(world.into())
    }

    pub(super) fn length(self, world: f32) -> f32 {
        self.to_pixels.matrix2.x_axis.length() * world
    }
}

/// `bounds`, shrunk about the agent's body, which so stays in view.
pub(super) fn zoomed(bounds: Bounds, agent: &Drawing, zoom: f32) -> Bounds {
    let (low, high) = (Vec2::from(bounds.low), Vec2::from(bounds.high));
    let body = agent.iter().find(|shape| shape.role == Role::Body);
    let middle = |corners: [[f32; 2]; 4]| corners.map(Vec2::from).iter().sum::<Vec2>() / 4.0;
    let pivot = body.map_or(low.midpoint(high), |body| middle(body.corners));
    Bounds { low: pivot.lerp(low, 1.0 / zoom).into(), high: pivot.lerp(high, 1.0 / zoom).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_world_fills_the_width_and_is_centred_upright() {
        let bounds = Bounds { low: [-2.0, 0.0], high: [2.0, 1.0] };
        let camera = Camera::fitting(bounds, Vec2::new(400.0, 300.0));
        assert_eq!(camera.point(bounds.low), Vec2::new(0.0, 200.0));
        assert_eq!(camera.point(bounds.high), Vec2::new(400.0, 100.0));
        assert_eq!(camera.length(0.5), 50.0);
    }
}
