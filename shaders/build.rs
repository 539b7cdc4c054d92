//! Copies the kernels without their comments, which the linker drops and every visitor would download.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

const KERNELS: [&str; 6] = ["runtime", "nn", "environment", "experience", "learners", "views"];
/// No browser can run the kernels in folders of these names.
const FOR_LAVAPIPE: [&str; 3] = ["banded", "lavapipe", "resident"];

fn main() -> Result<(), Box<dyn Error>> {
    // `include_dir!` does not notice new files by itself.
    println!("cargo::rerun-if-changed=.");
    let copies = PathBuf::from(env::var("OUT_DIR")?).join("kernels");
    if copies.exists() {
        fs::remove_dir_all(&copies)?;
    }
    KERNELS.into_iter().try_for_each(|folder| copy(Path::new(folder), &copies))
}

fn copy(path: &Path, copies: &Path) -> Result<(), Box<dyn Error>> {
    let is_for_lavapipe = FOR_LAVAPIPE.iter().any(|folder| path.ends_with(folder));
    if is_for_lavapipe && env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        return Ok(());
    }
    if path.is_dir() {
        fs::create_dir_all(copies.join(path))?;
        return fs::read_dir(path)?.try_for_each(|entry| copy(&entry?.path(), copies));
    }
    if path.extension().is_some_and(|extension| extension == "wgsl") {
        let text = fs::read_to_string(path)?;
        let code = text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//"));
        fs::write(copies.join(path), String::from_iter(code))?;
    }
    Ok(())
}
