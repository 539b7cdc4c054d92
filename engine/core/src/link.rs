//! An experiment in the fragment of an address. `docs/reference/formats.md` specifies it.

use std::net::IpAddr;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use indexmap::IndexMap;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use percent_encoding::percent_decode_str;

use crate::experiment::Override;
use crate::gallery::{self, Example};
use crate::{Error, Experiment, Result, Value, limits};

const FORMAT: usize = 1;
const KEY: &str = "experiment=";
const LESSON_KEY: &str = "lesson=";
const CHECKSUM_DIGITS: usize = 8;

/// Where `./x web` serves the page.
pub const DEFAULT_BASE: &str = "http://127.0.0.1:8080/";
/// Some chat programs break a longer link.
pub const SAFE_LENGTH: usize = 2_000;

/// The part after the `#`.
pub fn fragment(experiment: &Experiment) -> String {
    match gallery::lesson_id(experiment) {
        Some(id) => format!("{LESSON_KEY}{id}"),
        None => {
            let mut shared = experiment.clone();
            shared.start.file = without_folders_above(&experiment.start.file).into();
            shared.data.file = without_folders_above(&experiment.data.file).into();
            shared.table_data = if carries_rows(experiment) {
                experiment.used_table_data()
            } else {
                Default::default()
            };
            shorten_table_files(&mut shared);
            pack((shared.to_toml() + &shared.table_data.to_toml()).as_bytes())
        }
    }
}

/// Whether its link has room for the rows of its tables. If not, whoever opens it is asked for the files.
pub fn carries_rows(experiment: &Experiment) -> bool {
    experiment.used_table_data().value_count() <= limits::LINKED_VALUES
}

/// Files that differ only by the folders that are left out get a number.
fn shorten_table_files(experiment: &mut Experiment) {
    let Experiment { env, sweep, table_data, .. } = experiment;
    let swept = sweep
        .iter_mut()
        .filter(|(key, _)| key.starts_with("env.tables.") && key.ends_with(".file"));
    let swept = swept.filter_map(|(_, files)| files.as_array_mut()).flatten();
    let files = swept
        .filter_map(|file| if let Value::String(file) = file { Some(file) } else { None })
        .chain(env.tables.values_mut().map(|filling| &mut filling.file))
        .chain(table_data.0.iter_mut().map(|rows| &mut Arc::make_mut(rows).origin.file));
    let mut shortened = IndexMap::<String, String>::new();
    for file in files {
        if !shortened.contains_key(file) {
            let name = without_folders_above(file);
            let numbered = (2..).map(|number| format!("{number}/{name}"));
            let mut names = [name.into()].into_iter().chain(numbered);
            let free = names.find(|name| !shortened.values().any(|taken| taken == name));
            shortened.insert(file.clone(), free.unwrap_or_default());
        }
        *file = shortened[file.as_str()].clone();
    }
}

/// A path that leaves the experiment's folder tells of its writer's machine, so only its last part
/// stays. The path may come from any system.
fn without_folders_above(path: &str) -> &str {
    let parts = || path.split(['/', '\\', ':']);
    let leaves = path.starts_with(['/', '\\', '~'])
        || path.contains(':')
        || parts().any(|part| part == "..");
    parts().next_back().filter(|_| leaves).unwrap_or(path)
}

/// Whether an address names the machine that it is opened on, so that it is of no use to others.
pub fn is_local(url: &str) -> bool {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest).to_lowercase();
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let host = match authority.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => authority.split(':').next(),
    };
    let is_own = |address: IpAddr| address.is_loopback() || address.is_unspecified();
    host.is_some_and(|host| {
        host.rsplit('.').next() == Some("localhost") || host.parse().is_ok_and(is_own)
    })
}

/// `base` is the page's address. A fragment that it has is dropped.
pub fn url(base: &str, fragment: &str) -> String {
    format!("{}#{fragment}", base.split('#').next().unwrap_or_default().trim())
}

fn pack(toml: &[u8]) -> String {
    let data = URL_SAFE_NO_PAD.encode(compress_to_vec(toml, 9));
    let checksum = crc32fast::hash(data.as_bytes());
    format!("{KEY}{FORMAT}.{}.{data}{checksum:08x}", data.len())
}

/// Whether the text was meant as a link, whole or not.
pub fn is_link(text: &str) -> bool {
    let text = tidied(text);
    text.contains("://") || text.contains(KEY) || text.contains(LESSON_KEY)
}

/// Reads a link or its fragment, with whatever stands around it.
pub fn read(link: &str, overrides: &[Override]) -> Result<Experiment> {
    if link.len() > limits::LINK_BYTES {
        return Err(Error::new("this link is over the limit of 16 MB"));
    }
    let link = tidied(link);
    match link.rsplit_once(LESSON_KEY).filter(|_| !link.contains(KEY)) {
        Some((_, rest)) => lesson(rest)?.experiment(overrides),
        None => Experiment::parse("link", &unpack(&link)?, overrides),
    }
}

/// The built-in lesson whose id `text` begins with. No id begins another.
fn lesson(text: &str) -> Result<Example> {
    Example::lessons().find(|lesson| text.starts_with(lesson.id)).ok_or_else(|| {
        Error::new("this link names no lesson that this version of Rollick has")
            .suggesting(text, Example::lessons().map(|lesson| lesson.id))
    })
}

/// Undoes what chat and mail do: percent-encoding, once or twice; and wrapping, with its quote marks.
fn tidied(link: &str) -> String {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let unwrapped = |text: &str| {
        let is_added =
            |c: char| c.is_whitespace() || "<>\\\u{ad}\u{200b}\u{2060}\u{feff}".contains(c);
        text.replace(is_added, "")
    };
    unwrapped(&decoded(&decoded(&unwrapped(link))))
}

fn unpack(link: &str) -> Result<String> {
    let rest = link.rsplit_once(KEY).ok_or_else(cut)?.1;
    let (format, rest) = number(rest)?;
    if format > FORMAT {
        return Err(Error::new("this link was made by a newer version of Rollick")
            .with_help(format!("this version reads links of format {FORMAT}")));
    }
    let (length, rest) = number(rest)?;
    let end =
        length.checked_add(CHECKSUM_DIGITS).filter(|end| *end <= rest.len()).ok_or_else(cut)?;
    let (data, checksum) = rest.get(..length).zip(rest.get(length..end)).ok_or_else(damaged)?;
    if format != FORMAT || checksum != format!("{:08x}", crc32fast::hash(data.as_bytes())) {
        return Err(damaged());
    }
    let packed = URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
    let toml = decompress_to_vec_with_limit(&packed, limits::FILE_BYTES).map_err(|error| {
        match error.status {
            TINFLStatus::HasMoreOutput => {
                Error::new("this link unpacks to more than the limit of 4 MB")
            }
            _ => damaged(),
        }
    })?;
    String::from_utf8(toml).map_err(|_| damaged())
}

/// The number before the next dot, and what follows the dot.
fn number(text: &str) -> Result<(usize, &str)> {
    let (digits, rest) = text.split_once('.').ok_or_else(cut)?;
    Ok((digits.parse().map_err(|_| if rest.is_empty() { cut() } else { damaged() })?, rest))
}

fn cut() -> Error {
    Error::new("this link was cut short").with_help("copy the whole of it, or ask for a file")
}

fn damaged() -> Error {
    Error::new("this link is damaged").with_help("copy it again, or ask for a file")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unpacking_stops_at_the_limit() {
        let padded = |bytes| format!("env = 'cartpole'{}", " ".repeat(bytes - 16));
        assert!(unpack(&pack(padded(limits::FILE_BYTES).as_bytes())).is_ok());
        let error = read(&pack(padded(limits::FILE_BYTES + 1).as_bytes()), &[]).unwrap_err();
        assert_eq!(error.message, "this link unpacks to more than the limit of 4 MB");
    }
}
