//! One episode of the user's, beside the policy's from the same start.

use rollick_core::message::{Sprite, Step};
use rollick_core::scene::surroundings_of;

/// An episode ends after this many steps at the latest.
const LONGEST: usize = 2_000;

#[derive(Default)]
pub(super) struct Episode {
    pub(super) user: Vec<Step>,
    pub(super) ghost: Vec<Step>,
}

impl Episode {
    pub(super) fn is_over(&self) -> bool {
        has_ended(&self.user) || self.user.len() >= LONGEST
    }

    /// Takes each one's steps up to its ending, and returns the frames that show them.
    pub(super) fn extend(&mut self, user: Vec<Step>, ghost: Vec<Step>) -> Vec<Vec<Sprite>> {
        let (mut ghost, mut frames) = (ghost.into_iter(), Vec::new());
        for step in user {
            if self.is_over() {
                break;
            }
            self.user.push(step);
            self.ghost.extend(ghost.next().filter(|_| !has_ended(&self.ghost)));
            let t = self.user.len() as u32;
            let user = self.user.last().map(|step| &step.drawing[..]);
            // The ghost's surroundings would be painted over the user's.
            let ghost = self.ghost.last().map(|step| surroundings_of(&step.drawing).1);
            let both = user.into_iter().chain(ghost);
            frames.push(both.map(|shapes| Sprite { t, drawing: shapes.to_vec() }).collect());
        }
        frames
    }
}

fn has_ended(steps: &[Step]) -> bool {
    steps.last().is_some_and(|step| step.terminated || step.truncated || step.fault.is_some())
}
