//! Components that several panels use. None of them knows the page's state.

mod card;
mod chart;
mod code;
pub(crate) mod colours;
pub(crate) mod dialog;
pub(crate) mod download;
mod fault;
mod glossary;
mod input;

pub(crate) use self::card::Card;
pub(crate) use self::chart::{Chart, Line, Style, Zoom};
pub(crate) use self::code::coded;
pub(crate) use self::dialog::Modal;
pub(crate) use self::fault::Fault;
pub(crate) use self::glossary::{Glossary, explain_within, explained};
pub(crate) use self::input::{is_first_click, menu, parse_value, take_arrow, take_file};
