//! Where a network's hidden units lie on a canvas, and how they and their strongest links are painted.

use std::f64::consts::TAU;

use glam::{IVec2, Vec2};
use leptos::prelude::window;
use rollick_core::actor::{Activations, Actor};
use rollick_core::scene::{Role, Theme};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use crate::stage::painter::cleared;
use crate::ui::colours::{css, of_activation, of_sign};

/// The most room that a unit takes, in the page's pixels.
const WIDEST_PITCH: f32 = 20.0;

/// `layer` is a place in `Activations`, so the first hidden layer is 1.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Unit {
    pub(super) layer: usize,
    pub(super) index: usize,
}

pub(super) struct Diagram {
    activations: Activations,
    /// The inputs that have a row, from the top.
    inputs: Vec<usize>,
    /// In the screen's pixels.
    size: Vec2,
}

impl Diagram {
    pub(super) fn new(activations: Activations, inputs: Vec<usize>, size: Vec2) -> Self {
        Self { activations, inputs, size }
    }

    /// The hidden unit nearest to a place, which runs from (0, 0) at the bottom left to (1, 1).
    pub(super) fn nearest(&self, place: Vec2) -> Option<Unit> {
        let pixel = Vec2::new(place.x, 1.0 - place.y) * self.size;
        let distance = |unit: &Unit| self.centre(*unit).map(|at| at.distance(pixel).to_bits());
        self.hidden_units().min_by_key(distance)
    }

    /// Up and down go through a layer, and left and right between layers.
    pub(super) fn beside(&self, unit: Option<Unit>, direction: IVec2) -> Unit {
        let Some(Unit { layer, index }) = unit else { return Unit { layer: 1, index: 0 } };
        let layer = layer.saturating_add_signed(direction.x as isize).clamp(1, self.last() - 1);
        let index = index.saturating_add_signed(-direction.y as isize);
        Unit { layer, index: index.min(self.activations[layer].len() - 1) }
    }

    pub(super) fn paint(
        &self,
        canvas: &HtmlCanvasElement,
        actor: &Actor,
        theme: Theme,
        pointed: Option<Unit>,
    ) -> Option<()> {
        let context = cleared(canvas, self.size)?;
        let pixel = window().device_pixel_ratio();
        actor.weights().enumerate().for_each(|(layer, it)| self.paint_links(&context, layer, it));
        context.set_global_alpha(1.0);
        let scale = |layer: &Vec<f32>| layer.iter().map(|value| value.abs()).fold(1.0, f32::max);
        let scales = Vec::from_iter(self.activations.iter().map(scale));
        for unit in self.hidden_units() {
            let (centre, is_pointed) = (self.centre(unit)?.as_dvec2(), pointed == Some(unit));
            let value = self.activations[unit.layer][unit.index] / scales[unit.layer];
            let rim = theme.colour(if is_pointed { Role::Limb } else { Role::Structure });
            context.set_fill_style_str(&css(of_activation(value, theme)));
            context.set_stroke_style_str(&css(rim));
            context.set_line_width(if is_pointed { 2.0 } else { 0.6 } * pixel);
            context.begin_path();
            context
                .arc(centre.x, centre.y, 0.4 * f64::from(self.grid(unit.layer).1), 0.0, TAU)
                .ok()?;
            context.fill();
            context.stroke();
        }
        Some(())
    }

    /// All links would be a grey mass, so each unit of the wider side gets the one that carries most now.
    fn paint_links(&self, context: &CanvasRenderingContext2d, layer: usize, weights: &[f32]) {
        let (from, to) = (&self.activations[layer], self.activations[layer + 1].len());
        let sources = if layer == 0 { self.inputs.clone() } else { (0..from.len()).collect() };
        let link = |source: usize, target| {
            (source, target, from[source] * weights[target * from.len() + source])
        };
        let strength = |(.., carried): &(usize, usize, f32)| carried.abs().to_bits();
        let links: Vec<_> = match sources.len() > to {
            true => sources
                .iter()
                .filter_map(|source| {
                    (0..to).map(|target| link(*source, target)).max_by_key(strength)
                })
                .collect(),
            false => (0..to)
                .filter_map(|target| {
                    sources.iter().map(|source| link(*source, target)).max_by_key(strength)
                })
                .collect(),
        };
        let most = links.iter().map(|(.., it)| it.abs()).fold(f32::MIN_POSITIVE, f32::max);
        for (source, target, carried) in links {
            let ends = [Unit { layer, index: source }, Unit { layer: layer + 1, index: target }];
            let [Some(a), Some(b)] = ends.map(|end| Some(self.centre(end)?.as_dvec2())) else {
                continue;
            };
            let (share, middle) = (f64::from(carried.abs() / most), a.x.midpoint(b.x));
            context.set_global_alpha(0.08 + 0.6 * share * share);
            context.set_line_width((0.5 + 1.5 * share) * window().device_pixel_ratio());
            context.set_stroke_style_str(&css(of_sign(carried)));
            context.begin_path();
            context.move_to(a.x, a.y);
            context.bezier_curve_to(middle, a.y, middle, b.y, b.x, b.y);
            context.stroke();
        }
    }

    /// The place of the outputs among the layers.
    fn last(&self) -> usize {
        self.activations.len() - 1
    }

    fn hidden_units(&self) -> impl Iterator<Item = Unit> {
        let units = |layer: usize| {
            (0..self.activations[layer].len()).map(move |index| Unit { layer, index })
        };
        (1..self.last()).flat_map(units)
    }

    /// A hidden layer's rows, and the distance between its units. It fills at most half of its room.
    fn grid(&self, layer: usize) -> (usize, f32) {
        let (count, room) = (self.activations[layer].len(), self.size.x / self.last() as f32);
        let widest = WIDEST_PITCH * window().device_pixel_ratio() as f32;
        let with = |columns: usize| {
            let rows = count.div_ceil(columns);
            (rows, (self.size.y / rows as f32).min(room / 2.0 / columns as f32).min(widest))
        };
        (1..=count.isqrt())
            .rev()
            .map(with)
            .max_by_key(|(_, pitch)| pitch.to_bits())
            .unwrap_or((1, 0.0))
    }

    /// Inputs and outputs lie at the two edges, beside their rows.
    fn centre(&self, Unit { layer, index }: Unit) -> Option<Vec2> {
        let count = self.activations[layer].len();
        let x = self.size.x * layer as f32 / self.last() as f32;
        let spread =
            |row: usize, rows: usize| Vec2::new(x, self.size.y * (row as f32 + 0.5) / rows as f32);
        Some(match layer {
            0 => spread(self.inputs.iter().position(|input| *input == index)?, self.inputs.len()),
            _ if layer == self.last() => spread(index, count),
            _ => {
                let (rows, pitch) = self.grid(layer);
                let column = (index / rows) as f32 - (count.div_ceil(rows) - 1) as f32 / 2.0;
                spread(index % rows, rows) + Vec2::X * column * pitch
            }
        })
    }
}
