//! The choices that an environment allows in a state.

use serde::{Deserialize, Serialize};

/// A bit for each choice, with the first as the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Allowed(pub u32);

impl Allowed {
    pub const ALL: Self = Self(u32::MAX);
    pub const NONE: Self = Self(0);

    pub fn contains(self, choice: usize) -> bool {
        self.0 >> choice & 1 == 1
    }

    /// One for each of this many choices.
    pub fn flags(self, choices: usize) -> impl Iterator<Item = bool> {
        (0..choices).map(move |choice| self.contains(choice))
    }
}
