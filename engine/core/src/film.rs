//! A few seconds of a few agents, small enough to play before any shader has compiled.

use glam::Vec2;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use serde::{Deserialize, Serialize};

use crate::message::Sprite;
use crate::scene::{Bounds, Drawing, Role, Shape};
use crate::wire;

/// Places are rounded to this many parts of the scene's longer side.
const RESOLUTION: f32 = 2048.0;

#[derive(Clone, Debug)]
pub struct Film {
    pub bounds: Bounds,
    /// The environment without its agents.
    pub world: Drawing,
    pub frames_per_second: f32,
    /// Each agent's frames. The first agent is drawn in full.
    pub takes: Vec<Vec<Sprite>>,
}

/// Each coordinate is the change from the drawing before, since small numbers compress well.
#[derive(Serialize, Deserialize)]
struct Packed {
    bounds: Bounds,
    frames_per_second: f32,
    world: Vec<PackedShape>,
    /// Each frame says whether an episode starts with it.
    takes: Vec<Vec<(bool, Vec<PackedShape>)>>,
}

/// The radius comes first, and then each corner, as the way from the corner before it in the drawing.
type PackedShape = (Role, Vec<i32>);

impl Film {
    /// One frame of a crowd of any size. An agent repeats a take, from a moment of its own, so the film has
    /// no end at which all start over.
    pub fn crowd(&self, frame: usize, agents: usize) -> Vec<Sprite> {
        let sprite = |agent: usize| {
            let take = &self.takes[if agent == 0 { 0 } else { 1 + agent % (self.takes.len() - 1) }];
            // Multiples of the golden ratio are spread evenly, however many there are.
            let start = (0.2 + agent as f32 * 0.618_034).fract() * take.len() as f32;
            take[(start as usize + frame) % take.len()].clone()
        };
        (0..agents).map(sprite).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let unit = unit_of(self.bounds);
        let take = |take: &Vec<Sprite>| {
            let mut before = Vec::new();
            let frame = |sprite: &Sprite| {
                let whole = rounded(&sprite.drawing, unit);
                (sprite.t == 0, shifted(whole.clone(), &std::mem::replace(&mut before, whole), -1))
            };
            take.iter().map(frame).collect()
        };
        let packed = Packed {
            bounds: self.bounds,
            frames_per_second: self.frames_per_second,
            world: rounded(&self.world, unit),
            takes: self.takes.iter().map(take).collect(),
        };
        compress_to_vec(&wire::encode(&packed), 9)
    }

    /// A sprite's `t` is then 0 at a fresh start, and 1 elsewhere.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let Packed { bounds, frames_per_second, world, takes } =
            wire::decode(&decompress_to_vec(bytes).ok()?).ok()?;
        let unit = unit_of(bounds);
        let take = |take: Vec<(bool, _)>| {
            let mut whole = Vec::new();
            let frame = |(is_fresh, changes): (bool, _)| {
                whole = shifted(changes, &whole, 1);
                Sprite { t: (!is_fresh).into(), drawing: unrounded(&whole, unit) }
            };
            take.into_iter().map(frame).collect()
        };
        let takes = takes.into_iter().map(take).collect();
        Some(Self { bounds, world: unrounded(&world, unit), frames_per_second, takes })
    }
}

fn unit_of(Bounds { low, high }: Bounds) -> f32 {
    (Vec2::from(high) - Vec2::from(low)).max_element() / RESOLUTION
}

fn rounded(drawing: &Drawing, unit: f32) -> Vec<PackedShape> {
    let (whole, mut last) = (|number: f32| (number / unit).round() as i32, [0; 2]);
    let packed = |shape: &Shape| {
        let ways = shape.corners().flat_map(|at| {
            let before = std::mem::replace(&mut last, at.to_array().map(whole));
            [last[0] - before[0], last[1] - before[1]]
        });
        (shape.role, [whole(shape.radius)].into_iter().chain(ways).collect())
    };
    drawing.iter().map(packed).collect()
}

fn unrounded(shapes: &[PackedShape], unit: f32) -> Drawing {
    let mut last = [0; 2];
    let shape = |(role, numbers): &PackedShape| {
        let mut numbers = numbers.clone();
        for (at, number) in numbers.iter_mut().skip(1).enumerate() {
            *number += last[at % 2];
            last[at % 2] = *number;
        }
        let number = |at: usize| numbers.get(at).map_or(0.0, |number| *number as f32 * unit);
        let corners = std::array::from_fn(|corner| [1, 2].map(|axis| number(2 * corner + axis)));
        Shape { corners, corner_count: (numbers.len() / 2) as u8, radius: number(0), role: *role }
    };
    shapes.iter().map(shape).collect()
}

/// Adds `sign` times each number of `other` to the one at the same place.
fn shifted(mut shapes: Vec<PackedShape>, other: &[PackedShape], sign: i32) -> Vec<PackedShape> {
    for ((_, numbers), (_, others)) in shapes.iter_mut().zip(other) {
        numbers.iter_mut().zip(others).for_each(|(number, other)| *number += sign * other);
    }
    shapes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_film_is_read_back_to_within_its_resolution_though_shapes_come_and_go() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut drawing = |shapes: u32| -> Drawing {
            let shape = |_| Shape {
                corners: std::array::from_fn(|_| [random.f32(), -random.f32()]),
                corner_count: random.u8(1..=4),
                radius: random.f32(),
                role: Role::Body,
            };
            (0..shapes).map(shape).collect()
        };
        let take = Vec::from_iter((0..50).map(|t| Sprite { t: t % 2, drawing: drawing(t % 5) }));
        let bounds = Bounds { low: [0.0, -1.0], high: [1.0, 0.0] };
        let film = Film { bounds, world: drawing(3), frames_per_second: 9.0, takes: vec![take] };

        let read = Film::read(&film.to_bytes()).unwrap();
        for (read, written) in read.takes[0].iter().zip(&film.takes[0]) {
            assert_eq!((read.t, read.drawing.len()), (written.t, written.drawing.len()));
            for (read, written) in read.drawing.iter().zip(&written.drawing) {
                assert_eq!(read.corner_count, written.corner_count);
                let is_near = |(a, b): (Vec2, Vec2)| a.abs_diff_eq(b, 0.51 / RESOLUTION);
                assert!(read.corners().zip(written.corners()).all(is_near));
            }
        }
    }
}
