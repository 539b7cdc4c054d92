//! How a log comes to the page as a CSV file, and how the page makes one.

mod dialog;
mod files;
mod record;

pub(crate) use self::dialog::LogDialog;
pub(crate) use self::files::LogFiles;
pub(crate) use self::record::{Record, download_log};
