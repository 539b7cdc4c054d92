//! Turns recorded frames and shapes into what a view answers.

use std::rc::Rc;

use rollick_core::environment::Shapes;
use rollick_core::limits::WORLD_SHAPES;
use rollick_core::message::{Replay, Sprite, Step, Viewed};
use rollick_core::scene::{self, Drawing, Role};

use super::{audit, pair};
use crate::records::{DrawnShape, FrameHeader, split_header};
use crate::shape::Shape;
use crate::train::rollout::bad_step;

const MAX_VISITS: u32 = 3_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Genre {
    Swarm,
    Replay,
    Probe,
    Visits,
    Drive,
    Preview,
    Pair,
    Audit,
}

/// The layout of one view's recording.
pub(crate) struct Reel {
    pub(super) shape: Rc<Shape>,
    pub(super) genre: Genre,
    pub(super) lanes: u32,
    pub(super) steps: u32,
}

impl Reel {
    pub(super) fn is_drawn(&self) -> bool {
        !matches!(self.genre, Genre::Probe | Genre::Visits)
    }

    /// The first lanes, which are drawn in full.
    pub(super) fn focused_lanes(&self) -> u32 {
        if matches!(self.genre, Genre::Swarm | Genre::Audit) { 1 } else { self.lanes }
    }

    pub(super) fn film_bytes(&self) -> u64 {
        u64::from(self.steps * self.lanes) * 4 * self.shape.frame_words() as u64
    }

    pub(super) fn agent_slots(&self) -> usize {
        if self.is_drawn() { self.slot(self.steps, 0) } else { 0 }
    }

    /// An audit draws the world too, after the agents.
    pub(super) fn shape_bytes(&self) -> u64 {
        let world = if self.genre == Genre::Audit { WORLD_SHAPES as usize } else { 0 };
        ((self.agent_slots() + world) * size_of::<DrawnShape>()) as u64
    }

    /// The first shape of a lane's drawing, as in `draw_agents.wgsl`.
    fn slot(&self, step: u32, lane: u32) -> usize {
        let Shapes { crowd, focus } = self.shape.plan.environment.shapes;
        let before = |lane: u32| lane * crowd + lane.min(self.focused_lanes()) * (focus - crowd);
        (step * before(self.lanes) + before(lane)) as usize
    }

    pub(super) fn drawing_of(&self, shapes: &[u32], step: u32, lane: u32) -> Drawing {
        drawing(&bytemuck::cast_slice(shapes)[self.slot(step, lane)..self.slot(step, lane + 1)])
    }

    pub(crate) fn develop(&self, reads: &[Vec<u32>]) -> Viewed {
        let frame = |step: u32, lane: u32| {
            let words = self.shape.frame_words();
            let (header, numbers) =
                split_header(&reads[0][(step * self.lanes + lane) as usize * words..][..words]);
            let drawing =
                reads.get(1).map_or(Vec::new(), |shapes| self.drawing_of(shapes, step, lane));
            let mut frame = Frame { shape: &self.shape, header, numbers, drawing };
            let has_no_values = self.shape.kind().is_episodic() || self.genre == Genre::Preview;
            // An audit has another use for the field.
            if has_no_values && self.genre != Genre::Audit {
                frame.header.value = f32::NAN;
            }
            frame
        };
        let steps_of = |lane| -> Vec<_> {
            let frames = (0..self.steps).map(|step| frame(step, lane));
            frames.take_while(|frame| frame.header.played != 0).map(Frame::step).collect()
        };
        let steps_and_times = |lane| {
            (0..self.steps)
                .map(move |step| frame(step, lane))
                .map(|frame| (frame.header.t, frame.step()))
        };
        match self.genre {
            Genre::Swarm => {
                let sprites =
                    |step| (0..self.lanes).map(|lane| frame(step, lane).sprite()).collect();
                Viewed::Swarm((0..self.steps).map(sprites).collect())
            }
            Genre::Replay => Viewed::Replay(Replay::of(steps_of(0))),
            Genre::Probe => Viewed::Probe((0..self.lanes).flat_map(steps_of).collect()),
            Genre::Visits => {
                // An odd stride meets both phases of a policy that alternates.
                let stride = (self.lanes * self.steps).div_ceil(MAX_VISITS) | 1;
                let picks = (0..self.lanes * self.steps).step_by(stride as usize);
                let state = |pick| frame(pick % self.steps, pick / self.steps).state().to_vec();
                Viewed::Visits(picks.map(state).collect())
            }
            Genre::Drive => Viewed::Drive { user: steps_of(0), ghost: steps_of(1) },
            Genre::Preview => Viewed::Preview(steps_of(0)),
            Genre::Pair => pair::choose(self, reads),
            Genre::Audit => {
                let (agents, world) = bytemuck::cast_slice(&reads[1]).split_at(self.agent_slots());
                audit::review(
                    &self.shape.plan.environment,
                    (0..self.lanes).map(steps_and_times),
                    agents,
                    world,
                )
            }
        }
    }
}

pub(crate) fn drawing(slots: &[DrawnShape]) -> Drawing {
    let used = slots.iter().take_while(|slot| slot.corner_count > 0);
    used.filter_map(|&DrawnShape { corners, corner_count, radius, role, .. }| {
        let role = *Role::ALL.get(role as usize)?;
        Some(scene::Shape { corners, corner_count: corner_count as u8, radius, role })
    })
    .collect()
}

struct Frame<'a> {
    shape: &'a Shape,
    header: FrameHeader,
    numbers: &'a [f32],
    drawing: Drawing,
}

impl<'a> Frame<'a> {
    /// The observation, next observation, policy, action, terms and state, as in `frame.wgsl`.
    fn fields(&self) -> [&'a [f32]; 6] {
        let (shape, environment) = (self.shape, &self.shape.plan.environment);
        let observation = (shape.plan.observations(), shape.network.first().inputs);
        let sizes = [
            observation,
            observation,
            (environment.policy_outputs(), shape.network.head().outputs),
            (environment.action_width(), shape.action_blocks()),
            (shape.terms() + shape.plan.experiment.constraint.len(), shape.term_blocks()),
            (environment.state.len(), 0),
        ];
        let mut at = 0;
        sizes.map(|(length, blocks)| {
            let field = &self.numbers[at..at + length];
            at += 4 * blocks as usize;
            field
        })
    }

    fn state(&self) -> &'a [f32] {
        let [.., state] = self.fields();
        state
    }

    fn sprite(self) -> Sprite {
        Sprite { t: self.header.t.saturating_sub(1), drawing: self.drawing }
    }

    fn step(self) -> Step {
        let [observation, next_observation, policy, action, mut terms, next_state] =
            self.fields().map(<[f32]>::to_vec);
        let FrameHeader { t, fault, ending, value, reward, score, .. } = self.header;
        Step {
            fault: bad_step(self.shape, fault, t, &next_state),
            observation,
            policy,
            value,
            action,
            next_state,
            next_observation,
            costs: terms.split_off(self.shape.terms()),
            terms,
            reward,
            score,
            terminated: ending & 1 != 0,
            truncated: ending & 2 != 0,
            drawing: self.drawing,
        }
    }
}
