//! What the page and the desktop app store beside a kept run. `docs/reference/formats.md` specifies it.

use serde::{Deserialize, Serialize};

use crate::search::SearchState;

/// What the list shows of a run file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub title: String,
    /// Of the link to its settings.
    pub fragment: String,
    pub steps: u64,
    pub score: Option<f32>,
    pub weights_sha256: String,
    /// If the file is of a search's latest sweep, all else that is known of the search.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchState>,
}

/// A write names the revision that it replaces, so that it never replaces another window's.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub id: String,
    pub revision: u32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub id: String,
    pub revision: u32,
    pub label: Label,
    pub name: Option<String>,
    pub bytes: u64,
    /// In milliseconds since 1970.
    pub saved_at: f64,
}

impl Kept {
    /// The user's name for it, or else its experiment's.
    pub fn name(&self) -> String {
        self.name
            .clone()
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| self.label.title.clone())
    }

    pub fn place(&self) -> Place {
        Place { id: self.id.clone(), revision: self.revision }
    }
}
