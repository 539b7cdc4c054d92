//! Rollick's WGSL, embedded as text. Internal: nothing here is a promised API.

use include_dir::{Dir, include_dir};

static ENVIRONMENTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/envs");
static MODULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/modules");
static KERNELS: [(&str, Dir); 6] = [
    ("runtime", include_dir!("$CARGO_MANIFEST_DIR/runtime")),
    ("nn", include_dir!("$CARGO_MANIFEST_DIR/nn")),
    ("environment", include_dir!("$CARGO_MANIFEST_DIR/environment")),
    ("experience", include_dir!("$CARGO_MANIFEST_DIR/experience")),
    ("learners", include_dir!("$CARGO_MANIFEST_DIR/learners")),
    ("views", include_dir!("$CARGO_MANIFEST_DIR/views")),
];

/// A file by its path without the extension, such as `nn/adam`.
pub fn file(path: &str) -> Option<&'static str> {
    let (folder, name) = path.split_once('/')?;
    let (_, dir) = KERNELS.iter().find(|(known, _)| *known == folder)?;
    dir.get_file(format!("{name}.wgsl"))?.contents_utf8()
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
