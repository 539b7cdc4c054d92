//! Rollick's WGSL, embedded as text. Internal: nothing here is a promised API.

use include_dir::{Dir, include_dir};

static ENVIRONMENTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/envs");
static MODULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/modules");
static KERNELS: Dir = include_dir!("$OUT_DIR/kernels");

/// A kernel's file by its path without the extension, such as `nn/adam`. It has no comments.
pub fn file(path: &str) -> Option<&'static str> {
    KERNELS.get_file(format!("{path}.wgsl"))?.contents_utf8()
}

/// A file of `modules/`, which an environment can ask for.
pub fn module(name: &str) -> Option<&'static str> {
    MODULES.files().zip(module_names()).find(|(_, known)| *known == name)?.0.contents_utf8()
}

pub fn module_names<'a>() -> impl Iterator<Item = &'a str> {
    MODULES.files().filter_map(|file| file.path().file_stem()?.to_str())
}

/// The two files of a built-in environment.
pub struct Folder {
    pub id: &'static str,
    pub toml: &'static str,
    pub wgsl: &'static str,
}

/// A small environment to start one's own from.
pub const TEMPLATE: Folder = Folder {
    id: "",
    toml: include_str!("../template/env.toml"),
    wgsl: include_str!("../template/env.wgsl"),
};

/// Every folder of `envs/`, in alphabetical order.
pub fn environments() -> impl Iterator<Item = Folder> {
    ENVIRONMENTS.dirs().filter_map(|dir| {
        let text = |name| dir.get_file(dir.path().join(name))?.contents_utf8();
        Some(Folder { id: dir.path().to_str()?, toml: text("env.toml")?, wgsl: text("env.wgsl")? })
    })
}
