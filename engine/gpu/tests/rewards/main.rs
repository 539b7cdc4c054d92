//! The reward language and live edits, on the GPU, as a host sees them.

mod documented;
mod edits;
mod interpreter;
mod library;
mod random;
mod semantics;
mod support;
