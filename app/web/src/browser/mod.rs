//! What the browser or the desktop app provides: the address, files, storage and workers.

pub(crate) mod address;
pub(crate) mod desktop;
pub(crate) mod exporter;
pub(crate) mod files;
pub(crate) mod history;
pub(crate) mod log_store;
mod media;
mod place;
pub(crate) mod shelf;
mod transport;
mod web_storage;

pub(crate) use self::address::Address;
pub(crate) use self::media::Media;
pub(crate) use self::place::Place;
pub(crate) use self::transport::Transport;
pub(crate) use self::web_storage::WebStorage;
