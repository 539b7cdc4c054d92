//! The files that the window may load: the site, which is inside the program, and those that the user opens.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Mutex;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use rollick_core::limits;
use rust_embed::Embed;

use crate::Result;

pub(crate) const SCHEME: &str = "rollick";
/// WebView2 takes no scheme of a program's own, so wry makes it a host there.
pub(crate) const HOME: &str =
    if cfg!(windows) { "https://rollick.localhost/" } else { "rollick://localhost/" };

#[derive(Embed)]
#[folder = "../../dist"]
#[allow_missing = true]
struct Dist;

#[derive(Default)]
pub(crate) struct Site {
    opened: Mutex<Vec<PathBuf>>,
}

impl Site {
    pub(crate) fn new() -> Result<Self> {
        Dist::get("index.html")
            .ok_or("this program was built without its page; build it with `./x desktop`")?;
        Ok(Self::default())
    }

    /// Lets the page read a file, and returns the fragment that opens it.
    pub(crate) fn offer(&self, path: PathBuf) -> String {
        let name = encoded(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut opened = self.opened.lock().expect("no holder panics");
        opened.push(path);
        format!("run=opened/{}/{name}", opened.len() - 1)
    }

    /// With its media type.
    pub(crate) fn file(&self, path: &str) -> Result<(String, Cow<'static, [u8]>)> {
        if let Some((number, _name)) =
            path.strip_prefix("/opened/").and_then(|rest| rest.split_once('/'))
        {
            let path = self
                .opened
                .lock()
                .expect("no holder panics")
                .get(number.parse::<usize>()?)
                .cloned();
            let path = path.ok_or("no such file was opened")?;
            limits::check_run_file_size(path.metadata()?.len())?;
            return Ok(("application/octet-stream".into(), std::fs::read(path)?.into()));
        }
        let file = Dist::get(if path == "/" { "index.html" } else { path.trim_start_matches('/') });
        let file = file.ok_or("the site has no such file")?;
        Ok((file.metadata.mimetype().into(), file.data))
    }
}

pub(crate) fn encoded(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

#[derive(Debug, PartialEq)]
pub(crate) enum Destination {
    Page,
    Manual,
    Browser,
    Nowhere,
}

/// Where an address may be shown. Since the windows show only their own pages, no other can reach the engine.
pub(crate) fn destination(url: &str) -> Destination {
    match url.strip_prefix(HOME) {
        Some(path) if path.starts_with("manual/") => Destination::Manual,
        Some(_) => Destination::Page,
        _ if url.starts_with("https://") || url.starts_with("http://") => Destination::Browser,
        _ => Destination::Nowhere,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_apps_own_pages_open_in_its_windows() {
        assert_eq!(destination(&format!("{HOME}#experiment=1")), Destination::Page);
        assert_eq!(destination(&format!("{HOME}manual/index.html")), Destination::Manual);
        for url in ["https://example.org/", "https://rollick.localhost.example.org/"] {
            assert_eq!(destination(url), Destination::Browser);
        }
        for url in [
            "file:///notes.html",
            "javascript:1",
            "data:text/html,a",
            "rollick://localhost.example.org/",
        ] {
            assert_eq!(destination(url), Destination::Nowhere);
        }
    }

    #[test]
    fn the_page_reads_only_files_that_the_user_opened() {
        let (site, folder) = (Site::default(), tempfile::tempdir().unwrap());
        let path = folder.path().join("my run.toml");
        std::fs::write(&path, "env = 'cartpole'").unwrap();
        assert!(site.file("/opened/0/my%20run%2Etoml").is_err());
        assert_eq!(site.offer(path), "run=opened/0/my%20run%2Etoml");
        assert_eq!(&*site.file("/opened/0/../other").unwrap().1, b"env = 'cartpole'");
        assert!(site.file("/../Cargo.toml").is_err());
    }
}
