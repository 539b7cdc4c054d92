//! The kept runs, and the ways in which experiments and runs come and go.

mod chart;
mod export;
mod open;
mod row;
mod share;
mod table;
mod trash;

pub(crate) use self::export::Exports;
pub(crate) use self::open::DropZone;
pub(crate) use self::share::Share;
pub(crate) use self::table::{Charted, Runs};
pub(crate) use self::trash::Trash;
