//! The screens of the page, each of which has an address.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Place {
    #[default]
    Play,
    Gallery,
    /// The world's code, beside the stage.
    World,
    Runs,
    Sweep,
    Compare,
    Robustness,
    Search,
    Lessons,
}

impl Place {
    /// Each with its value of `place=`, and its title.
    const ALL: [(Self, &str, &str); 9] = [
        (Self::Play, "play", "Play"),
        (Self::Gallery, "gallery", "Gallery"),
        (Self::World, "world", "Make a world"),
        (Self::Runs, "runs", "Runs"),
        (Self::Sweep, "sweep", "Sweep"),
        (Self::Compare, "compare", "Compare"),
        (Self::Robustness, "robustness", "Robustness"),
        (Self::Search, "search", "Search"),
        (Self::Lessons, "lessons", "Lessons"),
    ];

    /// A link from a later release may name a place that this one lacks, and should still open.
    pub(super) fn named(name: &str) -> Self {
        let found = Self::ALL.iter().find(|(_, known, _)| known.eq_ignore_ascii_case(name));
        found.map_or(Self::Play, |(place, ..)| *place)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    pub(crate) fn title(self) -> &'static str {
        Self::ALL[self as usize].2
    }

    pub(crate) fn has_stage(self) -> bool {
        matches!(self, Self::Play | Self::World)
    }

    pub(crate) fn is_study(self) -> bool {
        matches!(self, Self::Runs | Self::Sweep | Self::Compare | Self::Robustness | Self::Search)
    }
}
