//! Rollick's results, in other tools' formats. It needs no GPU and no file system.
//!
//! Internal: nothing here is a promised API.

mod animation;
mod picture;

pub use animation::Animation;
pub use picture::Picture;
