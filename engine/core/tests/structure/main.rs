//! Rules about how the workspace's source is laid out.

mod imports;
mod learners;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each file's text, by its path from the workspace's root, such as `engine/core/src/lib.rs`.
type Sources = BTreeMap<String, String>;

/// The files with this extension, in every folder that `Cargo.toml` lists among its members.
fn workspace_sources(extension: &str) -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap();
    let manifest: toml::Table =
        fs::read_to_string(root.join("Cargo.toml")).unwrap().parse().unwrap();
    let members = manifest["workspace"]["members"].as_array().unwrap();
    let mut waiting: Vec<PathBuf> = members
        .iter()
        .map(|member| root.join(member.as_str().unwrap().trim_end_matches("/*")))
        .collect();
    let mut sources = Sources::new();
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|found| found == extension) {
            let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
            sources.insert(name, fs::read_to_string(path).unwrap());
        }
    }
    sources
}
