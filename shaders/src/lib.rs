//! Rollick's WGSL, embedded as text. Internal: nothing here is a promised API.

use include_dir::{Dir, include_dir};

static ENVIRONMENTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/envs");

/// The two files of a built-in environment.
pub struct Folder {
    pub id: &'static str,
    pub toml: &'static str,
    pub wgsl: &'static str,
}

/// Every folder of `envs/`, in alphabetical order.
pub fn environments() -> impl Iterator<Item = Folder> {
    ENVIRONMENTS.dirs().filter_map(|dir| {
        let text = |name| dir.get_file(dir.path().join(name))?.contents_utf8();
        Some(Folder { id: dir.path().to_str()?, toml: text("env.toml")?, wgsl: text("env.wgsl")? })
    })
}
