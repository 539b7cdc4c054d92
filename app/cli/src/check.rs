//! `rollick check`.

use crate::source::Source;
use crate::{Result, output};

pub(crate) fn run(source: &Source, json: bool) -> Result<()> {
    let experiment = source.experiment()?;
    match json {
        true => output::print_json(&experiment),
        false => output::print(experiment.to_toml().trim_end()),
    }
}
