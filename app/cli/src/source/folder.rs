//! Reads an environment's folder, which a SOURCE or an `env.path` names.

use std::path::Path;

use rollick_core::environment::{Source, TOML_FILE, WGSL_FILE};
use rollick_core::experiment::text_of;
use rollick_core::{Error, Experiment, Result, limits};

use super::read_start;

pub(super) fn is_one(path: &Path) -> bool {
    path.join(TOML_FILE).is_file()
}

/// Reads both files, and inspects them.
pub(super) fn read(folder: &Path) -> Result<Source> {
    let text = |name| {
        let path = folder.join(name);
        let name = path.display().to_string();
        // Windows line endings do not count towards the limit, so there is room for them.
        let (_, bytes) = read_start(&path, 2 * limits::SOURCE_BYTES + 1).map_err(|error| {
            Error::new(format!("cannot read `{name}`: {error}"))
                .with_help("`rollick new-env DIR` writes an environment's folder")
        })?;
        limits::check_source_size(&name, bytes.len().div_ceil(2))?;
        text_of(&name, &bytes).map(String::from)
    };
    let source = Source::new(&text(TOML_FILE)?, &text(WGSL_FILE)?)?;
    let in_folder =
        |error: Error| error.renaming_place(|name| folder.join(name).display().to_string());
    rollick_inspect::inspect(&source).map_err(in_folder)?;
    Experiment::check_presets(&source).map_err(in_folder)?;
    Ok(source)
}
