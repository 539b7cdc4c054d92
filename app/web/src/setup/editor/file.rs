//! The two files of an environment.

use rollick_core::Error;
use rollick_core::environment::{Source, TOML_FILE, WGSL_FILE};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum File {
    Wgsl,
    Toml,
}

impl File {
    pub(super) const ALL: [Self; 2] = [Self::Wgsl, Self::Toml];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Wgsl => WGSL_FILE,
            Self::Toml => TOML_FILE,
        }
    }

    pub(super) fn purpose(self) -> &'static str {
        match self {
            Self::Wgsl => "how it moves, and how it is drawn",
            Self::Toml => "its state, actions, parameters and reward",
        }
    }

    pub(super) fn of(self, source: &Source) -> &str {
        match self {
            Self::Wgsl => &source.wgsl,
            Self::Toml => &source.toml,
        }
    }

    pub(super) fn replace(self, source: &mut Source, text: String) {
        match self {
            Self::Wgsl => source.wgsl = text,
            Self::Toml => source.toml = text,
        }
    }

    /// Whether an error is in this file, as `source` has it.
    pub(super) fn holds(self, error: &Error, source: &Source) -> bool {
        let place = error.place.as_ref();
        place.is_some_and(|place| place.name == self.name() && place.text == self.of(source))
    }
}
