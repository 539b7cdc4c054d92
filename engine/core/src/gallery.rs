//! The example experiments and the lessons in `gallery/`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};

use crate::experiment::Override;
use crate::order::Order;
use crate::{Environment, Error, Experiment, Result};

static GALLERY: Dir = include_dir!("$CARGO_MANIFEST_DIR/gallery");

/// In the order that a visitor should meet them. Any others follow.
const FEATURED: [&str; 2] = ["racer-laps", "racer-coins"];

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub id: &'static str,
    pub toml: &'static str,
}

impl Example {
    /// In alphabetical order.
    pub fn all() -> impl Iterator<Item = Self> {
        GALLERY.files().filter_map(|file| {
            let id = file.path().to_str()?.strip_suffix(".toml")?;
            Some(Self { id, toml: file.contents_utf8()? })
        })
    }

    /// In the order of the course, which the numbers in their files' names give.
    pub fn lessons() -> impl Iterator<Item = Self> {
        GALLERY.dirs().flat_map(Dir::files).filter_map(|file| {
            let (_, id) = file.path().file_stem()?.to_str()?.split_once('-')?;
            Some(Self { id, toml: file.contents_utf8()? })
        })
    }

    /// An example or a lesson, in any letter case.
    pub fn find(id: &str) -> Option<Self> {
        Self::all()
            .chain(Self::lessons())
            .find(|example| example.id.eq_ignore_ascii_case(id.trim()))
    }

    pub fn experiment(self, overrides: &[Override]) -> Result<Experiment> {
        Experiment::parse(self.id, self.toml, overrides)
    }
}

/// What the page opens with.
pub fn first() -> Experiment {
    examples().next().expect("the gallery has examples").1
}

/// Each example with its id, in the order that a visitor should meet them.
pub fn examples() -> impl Iterator<Item = (&'static str, Experiment)> {
    let mut all: Vec<_> = Example::all().collect();
    all.order_by_key(|example| FEATURED.iter().take_while(|id| **id != example.id).count());
    all.into_iter()
        .map(|example| (example.id, example.experiment(&[]).expect("examples are tested")))
}

/// Each environment's preset, with its id.
pub fn presets() -> impl Iterator<Item = (&'static str, Experiment)> {
    let ids = Environment::all().iter().map(|environment| environment.id.as_str());
    ids.map(|id| (id, Experiment::preset(id, &[]).expect("presets are tested")))
}

/// Each lesson with its id, in order.
pub fn lessons() -> &'static [(&'static str, Experiment)] {
    static LESSONS: LazyLock<Vec<(&str, Experiment)>> = LazyLock::new(|| {
        let read =
            |lesson: Example| (lesson.id, lesson.experiment(&[]).expect("lessons are tested"));
        Example::lessons().map(read).collect()
    });
    &LESSONS
}

/// The entry whose film shows a lesson's world: an example on the same map, or else the world's preset.
pub fn film_of(lesson: &Experiment) -> String {
    let map = lesson.env.map.trim();
    let example = Example::all().find(|example| !map.is_empty() && example.toml.contains(map));
    example.map_or(lesson.env.id.as_str(), |example| example.id).into()
}

/// The id of the built-in lesson that this is, if it is one.
pub fn lesson_id(experiment: &Experiment) -> Option<&'static str> {
    experiment.lesson.as_ref()?;
    lessons().iter().find(|(_, lesson)| lesson == experiment).map(|(id, _)| *id)
}

/// The id of the example or preset that this is, if it is one.
pub fn entry_id(experiment: &Experiment) -> Option<&'static str> {
    // Only those that can be it are read, since this runs as the page loads.
    let example = Example::all()
        .filter(|example| !experiment.name.is_empty() && example.toml.contains(&experiment.name));
    let mut examples = example.filter(|example| example.experiment(&[]).as_ref() == Ok(experiment));
    let environment = Environment::all().iter().find(|known| known.id == experiment.env.id)?;
    let is_preset = || Experiment::preset(&environment.id, &[]).as_ref() == Ok(experiment);
    examples.next().map(|example| example.id).or_else(|| is_preset().then_some(&environment.id))
}

/// An example, a lesson, or an environment's preset.
pub fn named(name: &str, overrides: &[Override]) -> Result<Experiment> {
    if let Some(example) = Example::find(name) {
        return example.experiment(overrides);
    }
    let environment = Environment::find(name).map_err(|_| {
        let known = Environment::all().iter().map(|environment| environment.id.as_str());
        let known = known.chain(Example::all().chain(Example::lessons()).map(|example| example.id));
        Error::new(format!("`{name}` is not a file, an example or an environment"))
            .suggesting(name, known)
    })?;
    Experiment::preset(&environment.id, overrides)
}
