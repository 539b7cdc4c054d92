//! The fragment of the page's address: what it opens, and which panels it shows.

use std::time::Duration;

use js_sys::Date;
use leptos::prelude::*;
use rollick_core::{Error, link};
use wasm_bindgen::JsValue;
use web_sys::{Url, UrlSearchParams};

use super::desktop;

const EMBED: &str = "embed=";
/// Safari lets an address change 100 times in 30 seconds, and a held key can edit faster. So after a burst
/// of changes, each further one waits for this many milliseconds.
const INTERVAL: f64 = 400.0;
const BURST: f64 = 15.0;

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
    /// The rest: an experiment, the path of a run file, or nothing.
    pub(crate) source: String,
}

impl Address {
    pub(crate) fn current() -> Self {
        Self::of(&window().location().hash().unwrap_or_default())
    }

    fn of(hash: &str) -> Self {
        let parts = hash.trim_start_matches('#').split('&');
        let (embed, rest): (Vec<_>, Vec<_>) = parts.partition(|part| part.starts_with(EMBED));
        Self { embed: embed.first().and_then(|part| value(part, "embed")), source: rest.join("&") }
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
        let embed = self.embed.as_ref().map(|panels| format!("{EMBED}{panels}&"));
        link::url(base, &(embed.unwrap_or_default() + &self.source))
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

/// Keeps the address bar up with what `wanted` returns.
pub(crate) fn keep_up(wanted: impl Fn() -> Address + 'static) {
    let (timer, due) = (StoredValue::new(None::<TimeoutHandle>), StoredValue::new(0.0_f64));
    Effect::new(move || {
        let (address, was) = (wanted(), Address::current());
        timer.write_value().take().inspect(|timer| timer.clear());
        // An address that the user has entered meanwhile is waiting for its turn.
        let replace = move || {
            if address != was && was == Address::current() {
                due.update_value(|due| *due = due.max(Date::now() - BURST * INTERVAL) + INTERVAL);
                let history = window().history();
                drop(history.and_then(|history| {
                    history.replace_state_with_url(&JsValue::NULL, "", Some(&address.url()))
                }));
            }
        };
        // A reload may come at any moment, and finds the settings only in the address.
        match (due.get_value() - Date::now()).min(INTERVAL) {
            ..=0.0 => replace(),
            wait => timer.set_value(
                set_timeout_with_handle(replace, Duration::from_millis(wait as u64)).ok(),
            ),
        }
    });
}

/// Lets Back return to `address`, once the page has moved on from it.
pub(crate) fn leave_behind(address: &Address) {
    let url = Some(address.url()).filter(|_| !address.source.is_empty());
    drop(window().history().and_then(|history| {
        history.replace_state_with_url(&JsValue::NULL, "", url.as_deref())?;
        history.push_state(&JsValue::NULL, "")
    }));
}
