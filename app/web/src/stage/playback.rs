//! Turns batches of simulated steps into smooth motion at the environment's own speed.

use std::collections::VecDeque;

use glam::Vec2;
use rollick_core::message::Sprite;
use rollick_core::scene::{Drawing, Shape};

use super::painter::Cast;

/// Long enough to hide a slow readback, and short enough that the agents' policy is recent.
const BATCH_SECONDS: f32 = 0.4;
/// The most that one `View::Swarm` or `View::Preview` gives.
const LARGEST_BATCH: f32 = 64.0;

/// The number of frames to ask for at a time.
pub(super) fn batch_size(steps_per_second: f32) -> u32 {
    (steps_per_second * BATCH_SECONDS).ceil().clamp(2.0, LARGEST_BATCH) as u32
}

pub(super) struct Playback {
    steps_per_second: f32,
    frames: VecDeque<Vec<Sprite>>,
    /// How far the picture is from the first frame to the second, from 0 to 1.
    blend: f32,
    is_awaiting: bool,
}

impl Playback {
    pub(super) fn new(steps_per_second: f32) -> Self {
        Self { steps_per_second, frames: VecDeque::new(), blend: 0.0, is_awaiting: false }
    }

    /// How many frames to ask for, if it is time to. It is not again until they are received.
    pub(super) fn next_request(&mut self) -> Option<u32> {
        let batch = batch_size(self.steps_per_second);
        let is_due = !self.is_awaiting && self.frames.len() <= batch as usize;
        self.is_awaiting |= is_due;
        is_due.then_some(batch)
    }

    pub(super) fn receive(&mut self, frames: Vec<Vec<Sprite>>) {
        self.frames.extend(frames);
        self.is_awaiting = false;
    }

    /// As `receive`, but what has not been shown yet is skipped, so that the picture never lags.
    pub(super) fn catch_up(&mut self, frames: Vec<Vec<Sprite>>) {
        if self.frames.len() > 2 {
            self.frames.drain(..self.frames.len() - 2);
        }
        self.receive(frames);
    }

    /// Out of frames, the picture holds still.
    pub(super) fn advance(&mut self, seconds: f32) {
        let last = self.frames.len().saturating_sub(1) as f32;
        let position = (self.blend + seconds * self.steps_per_second).min(last);
        self.frames.drain(..position as usize);
        self.blend = position.fract();
    }

    /// The agents as they look now. The first leads.
    pub(super) fn cast(&self) -> Cast {
        let Some(from) = self.frames.front() else { return Cast::default() };
        let to = self.frames.get(1).unwrap_or(from);
        let mut agents = from.iter().zip(to).map(|(from, to)| between(from, to, self.blend));
        let lead = agents.next().unwrap_or_default();
        Cast { lead, others: agents.collect(), trail: Vec::new() }
    }
}

/// Makes each sprite a fresh start. Between the positions of a game of turns, pieces would slide to each other's places.
pub(super) fn unblend(sprites: &mut [Vec<Sprite>]) {
    sprites.iter_mut().flatten().for_each(|sprite| sprite.t = 0);
}

fn between(from: &Sprite, to: &Sprite, blend: f32) -> Drawing {
    blended(&from.drawing, &to.drawing, if to.t == 0 { 0.0 } else { blend })
}

/// `blend` of the way from one drawing to the other. Only the agent's own parts move, since what
/// else it draws, such as a coin that it has taken, comes and goes.
pub(super) fn blended(from: &Drawing, to: &Drawing, blend: f32) -> Drawing {
    let is_own = |shape: &Shape| shape.role.is_agent();
    let (mut drawing, targets) = (from.clone(), to.iter().filter(|shape| is_own(shape)));
    for (shape, to) in drawing.iter_mut().filter(|shape| is_own(shape)).zip(targets) {
        if (shape.role, shape.corner_count) != (to.role, to.corner_count) {
            break;
        }
        let corner =
            |i: usize| Vec2::from(shape.corners[i]).lerp(to.corners[i].into(), blend).into();
        shape.corners = std::array::from_fn(corner);
    }
    drawing
}

#[cfg(test)]
mod tests {
    use rollick_core::scene::Role;
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::*;

    /// At 10 steps a second, one agent that is at each `(t, x)` in turn.
    fn playing(steps: &[(u32, f32)]) -> Playback {
        let frame = |&(t, x): &(u32, f32)| {
            let dot =
                Shape { corners: [[x, 0.0]; 4], corner_count: 1, radius: 1.0, role: Role::Body };
            vec![Sprite { t, drawing: vec![dot] }]
        };
        let mut playback = Playback::new(10.0);
        playback.receive(steps.iter().map(frame).collect());
        playback
    }

    fn x_after(playback: &mut Playback, seconds: f32) -> f32 {
        playback.advance(seconds);
        playback.cast().lead[0].corners[0][0]
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn agents_glide_between_steps_and_hold_still_when_frames_run_out() {
        let mut playback = playing(&[(0, 0.0), (1, 2.0), (2, 4.0)]);
        assert_eq!(x_after(&mut playback, 0.15), 3.0);
        assert_eq!(x_after(&mut playback, 9.0), 4.0);
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn an_agent_does_not_glide_to_its_fresh_start() {
        assert_eq!(x_after(&mut playing(&[(7, 5.0), (0, 0.0)]), 0.05), 5.0);
    }

    #[wasm_bindgen_test(unsupported = test)]
    fn frames_are_asked_for_ahead_and_one_batch_at_a_time() {
        let mut playback = playing(&[(1, 0.0); 6]);
        assert_eq!(playback.next_request(), None);
        playback.advance(0.25);
        assert_eq!(playback.next_request(), Some(4));
        assert_eq!(playback.next_request(), None);
    }
}
