//! The view of an environment that draws nothing: a row for each observation, plotted over the latest steps.

use std::collections::VecDeque;

use super::{Environment, Quantity, Shapes};
use crate::number::significant;
use crate::scene::{Bounds, Drawing, Label, Role, Shape};

const MOST_ROWS: usize = 6;
const STEPS: usize = 48;

const VIEW: Bounds = Bounds { low: [0.0, 0.0], high: [16.0, 9.0] };
/// The panels leave room on their left for numbers, and below for a caption.
const LEFT: f32 = 1.8;
const RIGHT: f32 = 15.6;
const BOTTOM: f32 = 0.7;
const MARGIN: f32 = 0.2;
/// Each row's name takes this much, above its panel.
const HEADING: f32 = 0.7;

impl Environment {
    pub fn has_plain_view(&self) -> bool {
        !self.defines("draw_world") && !self.defines("draw_agent")
    }

    /// The observations that its plain view plots, from the top. With a view of its own there are none.
    pub fn plotted(&self) -> impl ExactSizeIterator<Item = (&String, &Quantity)> {
        self.observation.iter().take(if self.has_plain_view() { MOST_ROWS } else { 0 })
    }

    pub(super) fn fit_plain_view(&mut self) {
        let rows = self.plotted().len() as u32;
        if rows > 0 {
            (self.view, self.shapes) = (VIEW, Shapes { crowd: rows, focus: rows });
        }
    }

    /// The heights of a row's panel, at its bottom and its top.
    fn panel(&self, row: usize) -> [f32; 2] {
        let height = (VIEW.high[1] - BOTTOM) / self.plotted().len() as f32;
        let top = VIEW.high[1] - height * row as f32;
        [top - height, top - HEADING]
    }

    /// What its plain view has in the place of `draw_world`.
    pub fn panels(&self) -> Drawing {
        let panel = |row| {
            let [low, high] = self.panel(row);
            let corners = [[LEFT, low], [RIGHT, low], [RIGHT, high], [LEFT, high]];
            Shape { corners, corner_count: 4, radius: 0.08, role: Role::Ground }
        };
        (0..self.plotted().len()).map(panel).collect()
    }

    /// The text of its plain view. Any other view has none.
    pub fn labels(&self) -> Vec<Label> {
        let mut labels = Vec::new();
        let mut write = |at, text| labels.push(Label { at, text });
        for (row, (name, quantity)) in self.plotted().enumerate() {
            let ([low, high], unit) = (self.panel(row), &quantity.unit);
            let unit = if unit.is_empty() { String::new() } else { format!(" ({unit})") };
            let scale = if quantity.is_bounded() { "" } else { ", scaled to fit" };
            write([LEFT, high + MARGIN], format!("{name}{unit}{scale}"));
            if quantity.is_bounded() {
                let [least, most] = quantity.range.map(|end| significant(end.into(), 3));
                write([MARGIN, low], least);
                write([MARGIN, high - 0.7 * Label::SIZE], most);
            }
        }
        let caption = match (self.plotted().len(), self.observation.len()) {
            (0, _) => return labels,
            (rows, all) if rows < all => format!(", in the first {rows} of {all} observations"),
            _ => String::new(),
        };
        write([LEFT, MARGIN], format!("The latest {STEPS} steps{caption}"));
        labels
    }
}

/// What the agents in focus have observed of late: for each, its steps with the most recent first.
#[derive(Default)]
pub struct Plot(Vec<VecDeque<Vec<f32>>>);

impl Plot {
    /// Adds a step of an agent in focus. `values` has a number for each row.
    pub fn push(&mut self, agent: usize, values: Vec<f32>, begins_episode: bool) {
        self.0.resize_with(self.0.len().max(agent + 1), VecDeque::new);
        self.0[agent].truncate(if begins_episode { 0 } else { STEPS - 1 });
        self.0[agent].push_front(values);
    }

    /// The values at the bottom and the top of each row. All agents share them, so that they can be compared.
    pub fn scales(&self, environment: &Environment) -> Vec<[f32; 2]> {
        let scale = |(row, (_, quantity)): (usize, (_, &Quantity))| {
            if quantity.is_bounded() {
                return quantity.range;
            }
            let seen = self.0.iter().flatten().map(|values| values[row]);
            let known = seen.chain(quantity.bounds).filter(|value| value.is_finite());
            [f32::min, f32::max].map(|pick| known.clone().reduce(pick).unwrap_or(0.0))
        };
        environment.plotted().enumerate().map(scale).collect()
    }

    /// A dot for each of the agent's `values`. One in focus also has its lines, and a line at zero.
    pub fn draw(
        &self,
        environment: &Environment,
        scales: &[[f32; 2]],
        agent: usize,
        values: &[f32],
    ) -> Drawing {
        let place = |row: usize, age: usize, value: f32| {
            let ([bottom, top], [low, high]) = (environment.panel(row), scales[row]);
            let share = Some((value - low) / (high - low)).filter(|share| share.is_finite());
            let x = RIGHT - (RIGHT - LEFT) * age as f32 / (STEPS - 1) as f32;
            [x, bottom + (top - bottom) * share.map_or(0.5, |share| share.clamp(0.0, 1.0))]
        };
        let line = |from, to, radius, role| Shape {
            corners: [from, to, to, to],
            corner_count: 2,
            radius,
            role,
        };
        let mut drawing = Drawing::new();
        for (row, steps) in (0..scales.len()).filter_map(|row| Some((row, self.0.get(agent)?))) {
            if scales[row][0] < 0.0 && scales[row][1] > 0.0 {
                let [now, first] = [0, STEPS - 1].map(|age| place(row, age, 0.0));
                drawing.push(line(first, now, 0.0, Role::Structure));
            }
            let point = |age: usize| place(row, age, steps[age][row]);
            drawing.extend(
                (1..steps.len()).map(|age| line(point(age), point(age - 1), 0.035, Role::Goal)),
            );
        }
        let dot = |(row, value): (usize, &f32)| Shape {
            corners: [place(row, 0, *value); 4],
            corner_count: 1,
            radius: 0.12,
            role: Role::Limb,
        };
        drawing.extend(values.iter().enumerate().map(dot));
        drawing
    }
}
