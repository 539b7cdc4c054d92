//! What the command and the desktop app both need of the operating system: files that are replaced
//! whole, the folder of kept runs, and the signals that stop a program.
//!
//! Internal: nothing here is a promised API.

mod shelf;
mod signals;
mod target;

pub use shelf::{Allowance, Shelf, data_folder};
pub use signals::on_stop;
pub use target::{Target, replace};
