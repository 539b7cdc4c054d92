//! The fragment of the page's address: what it opens, at which place, and with which panels.

use leptos::prelude::*;
use rollick_core::{Error, link};
use web_sys::{Url, UrlSearchParams};

use super::{Place, desktop};

const EMBED: &str = "embed=";
const PLACE: &str = "place=";

/// What `embed=` can choose, each with its name on the page.
pub(crate) const PANELS: [(&str, &str); 4] = [
    ("controls", "Controls"),
    ("setup", "Reward and settings"),
    ("stage", "Agents"),
    ("curves", "Curves"),
];

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Address {
    /// Only these panels are shown.
    pub(crate) embed: Option<String>,
    pub(crate) place: Place,
    /// The rest: an experiment, the path of a run file, or nothing.
    pub(crate) source: String,
}

impl Address {
    pub(crate) fn current() -> Self {
        Self::of(&window().location().hash().unwrap_or_default())
    }

    fn of(hash: &str) -> Self {
        let mut parts = Vec::from_iter(hash.trim_start_matches('#').split('&'));
        let mut take = |key: &str| {
            let taken = Vec::from_iter(parts.extract_if(.., |part| part.starts_with(key)));
            value(taken.first()?, key.trim_end_matches('='))
        };
        let (embed, place) = (take(EMBED), Place::named(&take(PLACE).unwrap_or_default()));
        Self { embed, place, source: parts.join("&") }
    }

    /// The address of a link, which opens at the playground.
    pub(crate) fn of_source(embed: Option<String>, source: String) -> Self {
        Self { embed, place: Place::Play, source }
    }

    /// Whether the two differ in their place at most.
    pub(crate) fn opens_the_same(&self, other: &Self) -> bool {
        (&self.embed, &self.source) == (&other.embed, &other.source)
    }

    pub(crate) fn run_path(&self) -> Option<String> {
        value(&self.source, "run")
    }

    /// The whole address, on this page.
    pub(crate) fn url(&self) -> String {
        self.at(&window().location().href().unwrap_or_default())
    }

    /// The whole address, as it is given to other people.
    pub(crate) fn link(&self) -> String {
        desktop::base().map_or_else(|| self.url(), |base| self.at(&base))
    }

    fn at(&self, base: &str) -> String {
        let parts = [
            self.embed.as_ref().map(|panels| format!("{EMBED}{panels}")),
            (self.place != Place::Play).then(|| format!("{PLACE}{}", self.place.name())),
            Some(self.source.clone()).filter(|source| !source.is_empty()),
        ];
        link::url(base, &Vec::from_iter(parts.into_iter().flatten()).join("&"))
    }
}

/// Where the file is, if this is a link with `run=`. Its path is relative to the page that the link names.
pub(crate) fn run_url(link: &str) -> Option<String> {
    let link = link.trim().trim_matches(['<', '>']);
    let (base, fragment) = link.split_once('#').unwrap_or(("", link));
    let path = Address::of(fragment).run_path()?;
    Some(Url::new_with_base(&path, base).map_or(path, |url| url.href()))
}

/// Whether the value of `embed=` names this panel.
pub(crate) fn embeds(embed: &str, panel: &str) -> bool {
    named(embed).any(|name| name == panel)
}

fn named(embed: &str) -> impl Iterator<Item = String> {
    embed.split([',', ' ', '+']).filter(|name| !name.is_empty()).map(str::to_lowercase)
}

/// What is wrong with the value of `embed=`, if anything is.
pub(crate) fn unknown_panel(embed: &str) -> Option<Error> {
    let known = PANELS.map(|(panel, _)| panel);
    let name = named(embed).find(|name| !known.contains(&name.as_str()))?;
    Some(Error::new(format!("there is no panel `{name}` to embed")).suggesting(&name, known))
}

fn value(query: &str, key: &str) -> Option<String> {
    // In a path, a plus is no space.
    UrlSearchParams::new_with_str(&query.replace('+', "%2B")).ok()?.get(key)
}
