//! What is wrong with an experiment, where, and how to mend it.

mod locate;

use std::fmt;
use std::ops::{Deref, Range};

use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;
use serde::{Deserialize, Serialize};

pub(crate) use self::locate::{bad_toml, locate, narrow};

pub type Result<T> = std::result::Result<T, Error>;

/// A fault in what the user wrote. `Display` gives the full report, with the line of the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub message: String,
    pub help: Option<String>,
    /// The path of the setting at fault, such as `["reward", "upright", "expr"]`.
    pub key: Vec<String>,
    /// The key itself is wrong, not its value.
    pub blames_key: bool,
    /// The bytes at fault within an expression.
    pub within: Option<Range<usize>>,
    pub place: Option<Place>,
}

/// The text that held the fault: a file or a `--set`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    pub text: String,
    pub span: Range<usize>,
}

impl Place {
    /// Where the fault begins, counted from 1.
    pub fn line(&self) -> usize {
        1 + self.text.bytes().take(self.span.start).filter(|byte| *byte == b'\n').count()
    }
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Offers the nearest of `valid`, or lists them when none is near.
    pub fn suggesting<'a>(self, typed: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        let valid: Vec<_> = valid.into_iter().collect();
        match nearest(typed, &valid) {
            Some(name) => self.with_help(format!("did you mean `{name}`?")),
            None if valid.is_empty() => self,
            None => self.with_help(format!("expected one of: {}", valid.join(", "))),
        }
    }

    pub fn at<S: ToString>(mut self, key: impl IntoIterator<Item = S>) -> Self {
        self.0.key = key.into_iter().map(|part| part.to_string()).collect();
        self
    }

    pub fn blaming_key(mut self) -> Self {
        self.0.blames_key = true;
        self
    }

    pub(crate) fn spanning(mut self, within: Range<usize>) -> Self {
        self.0.within = Some(within);
        self
    }

    pub(crate) fn placed(mut self, name: &str, text: &str, span: Range<usize>) -> Self {
        self.0.place = Some(Place { name: name.into(), text: text.into(), span });
        self
    }

    pub fn renaming_place(mut self, rename: impl Fn(&str) -> String) -> Self {
        self.0.place.iter_mut().for_each(|place| place.name = rename(&place.name));
        self
    }

    /// The message with its line, for where the full report has no room.
    pub fn summary(&self) -> String {
        match &self.place {
            Some(place) if self.message.contains(&format!("`{}`", place.name)) => {
                format!("{}, at line {}", self.message, place.line())
            }
            Some(place) => {
                format!("{}, at line {} of `{}`", self.message, place.line(), place.name)
            }
            None => self.message.clone(),
        }
    }

    pub fn followed_by(mut self, context: &str) -> Self {
        self.0.message = format!("{} {context}", self.message);
        self
    }
}

/// Blames one part of a run file, such as a file in its archive or a tensor.
pub(crate) fn damaged(part: &str, cause: impl fmt::Display) -> Error {
    Error::new("this run file is damaged").with_help(format!("{part}: {cause}"))
}

pub fn nearest<'a>(typed: &str, valid: &[&'a str]) -> Option<&'a str> {
    let typed: String = typed.chars().take(64).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::jaro_winkler(&typed, &name) + strsim::normalized_damerau_levenshtein(&typed, &name)
    };
    (valid.iter().map(|name| (likeness(name), *name)))
        .filter(|(likeness, _)| *likeness > 1.15)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut report = Diagnostic::error().with_message(&self.message);
        let mut file = SimpleFile::new("", "");
        if let Some(place) = &self.place {
            file = SimpleFile::new(&place.name, &place.text);
            let label = Label::primary((), place.span.clone());
            report = report.with_label(label.with_message(self.help.as_deref().unwrap_or("")));
        } else if let Some(help) = &self.help {
            report = report.with_note(help);
        }
        let text = term::emit_into_string(&term::Config::default(), &file, &report);
        f.write_str(text.map_err(|_| fmt::Error)?.trim_end())
    }
}

impl std::error::Error for Error {}
