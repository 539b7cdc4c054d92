//! What environments draw: rounded convex shapes in world units, with y pointing up.

mod camera;
mod theme;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::camera::Camera;
pub use self::theme::{CATEGORIES, Theme};

/// In pixels. Anything thinner leaves seams between neighbouring polygons.
pub const THINNEST_OUTLINE: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    pub low: [f32; 2],
    pub high: [f32; 2],
}

/// What a shape stands for. The painter picks the colour, to suit its theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Scenery just off the background: earth, grass, a dial.
    Ground,
    /// What agents move on, such as a road.
    Surface,
    /// Paint on a surface.
    Marking,
    /// Rails, walls and posts.
    Structure,
    Goal,
    Hazard,
    /// Something to collect.
    Pickup,
    /// An agent's main part.
    Body,
    /// An agent's second colour.
    Limb,
    /// An agent's wheels and joints.
    Detail,
}

impl Role {
    /// In the order of the constants in `shapes.wgsl`.
    pub const ALL: [Self; 10] = [
        Self::Ground,
        Self::Surface,
        Self::Marking,
        Self::Structure,
        Self::Goal,
        Self::Hazard,
        Self::Pickup,
        Self::Body,
        Self::Limb,
        Self::Detail,
    ];

    pub fn is_agent(self) -> bool {
        matches!(self, Self::Body | Self::Limb | Self::Detail)
    }
}

/// Every point within `radius` of a convex polygon: a circle has one corner, and a capsule two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// Only the first `corner_count` are used.
    pub corners: [[f32; 2]; 4],
    pub corner_count: u8,
    pub radius: f32,
    pub role: Role,
}

impl Shape {
    pub fn is_finite(&self) -> bool {
        self.radius.is_finite() && self.corners().all(Vec2::is_finite)
    }

    pub fn corners(&self) -> impl Iterator<Item = Vec2> {
        self.corners.into_iter().take(self.corner_count.into()).map(Vec2::from)
    }
}

/// A line of text. `at` is the left end of its baseline.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub at: [f32; 2],
    pub text: String,
}

impl Label {
    /// The size of its font, in world units.
    pub const SIZE: f32 = 0.4;
}

/// Shapes to paint in order.
pub type Drawing = Vec<Shape>;

/// Where an agent is: the middle of its first `Body` shape.
pub fn place_of(agent: &Drawing) -> Option<Vec2> {
    let body = agent.iter().find(|shape| shape.role == Role::Body)?;
    Some(body.corners().sum::<Vec2>() / f32::from(body.corner_count))
}

/// What an agent draws first that is no part of itself, such as its own track, and then the rest.
/// A crowd goes between the two.
pub fn surroundings_of(agent: &[Shape]) -> (&[Shape], &[Shape]) {
    agent.split_at(agent.iter().take_while(|shape| !shape.role.is_agent()).count())
}
