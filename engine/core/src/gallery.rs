//! The example experiments in `gallery/`.

use include_dir::{Dir, include_dir};

use crate::experiment::Override;
use crate::{Experiment, Result};

static GALLERY: Dir = include_dir!("$CARGO_MANIFEST_DIR/gallery");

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

    /// In any letter case.
    pub fn find(id: &str) -> Option<Self> {
        Self::all().find(|example| example.id.eq_ignore_ascii_case(id.trim()))
    }

    pub fn experiment(self, overrides: &[Override]) -> Result<Experiment> {
        Experiment::parse(self.id, self.toml, overrides)
    }
}
