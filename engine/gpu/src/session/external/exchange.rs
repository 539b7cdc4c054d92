//! Writes what a simulator has done for the lanes to read, and reads their actions back.

use std::rc::Rc;

use super::Stepped;
use crate::experience::{Shape, external};
use crate::runtime::{Buffers, Gpu};

/// The buffers of one rollout or evaluation.
pub(super) struct Exchange<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) shape: &'a Rc<Shape>,
    pub(super) buffers: Buffers,
    lanes: u32,
}

impl<'a> Exchange<'a> {
    pub(super) fn new(gpu: &'a Gpu, shape: &'a Rc<Shape>, buffers: &Buffers, lanes: u32) -> Self {
        let layouts = [("reports", external::reports(shape)), ("orders", external::orders(shape))];
        let own = layouts.map(|(name, layout)| (name, gpu.buffer(layout.bytes(lanes))));
        Self { gpu, shape, buffers: buffers.with(own), lanes }
    }

    /// `numbers` has each lane's `number` and `next_number`.
    pub(super) fn report(&self, stepped: &Stepped, numbers: &[[u32; 2]]) {
        let (layout, width) =
            (external::reports(self.shape), self.shape.plan.environment.state.len());
        let mut words = vec![0; layout.words() * self.lanes as usize];
        for (lane, record) in words.chunks_mut(layout.words()).enumerate() {
            let values = lane * width..(lane + 1) * width;
            if stepped.has_stepped[lane] {
                layout.put(record, "has_stepped", &[1]);
                layout.put(record, "terminated", &[u32::from(stepped.terminated[lane])]);
                layout.put(record, "truncated", &[u32::from(stepped.truncated[lane])]);
                layout.put(record, "number", &[numbers[lane][0]]);
                layout.put(record, "reward", &[stepped.rewards[lane]]);
                layout.put(record, "state", &stepped.observations[values.clone()]);
            }
            if stepped.has_begun[lane] {
                layout.put(record, "has_begun", &[1]);
                layout.put(record, "next_number", &[numbers[lane][1]]);
                layout.put(record, "start", &stepped.starts[values]);
            }
        }
        self.gpu.write(&self.buffers["reports"], &words);
    }

    /// A lane with no order, or with one that is no number, still gets an action that the simulator can take.
    pub(super) fn actions(&self, orders: &[u32]) -> Vec<f32> {
        let (layout, environment) = (external::orders(self.shape), &self.shape.plan.environment);
        let orders = orders.chunks(layout.words());
        let numbers =
            orders.flat_map(|order| &layout.floats(order, "action")[..environment.action_width()]);
        let ranges = Vec::from_iter(environment.controls.values().map(|control| control.range));
        let ranges = ranges.into_iter().cycle().chain(std::iter::repeat([0.0, f32::MAX]));
        numbers.zip(ranges).map(|(number, [low, high])| number.max(low).min(high)).collect()
    }
}
