//! How experiments and runs come to the page, how the address follows them, and how the page closes.

mod closing;
mod location;
mod opener;
mod table_files;

pub(crate) use self::closing::Closing;
pub(crate) use self::location::Location;
pub(crate) use self::opener::Opener;
pub(crate) use self::table_files::{Reading, TableFiles};
