//! `rollick check`.

use rollick_core::{Plan, advice};

use crate::source::Source;
use crate::{Result, output};

pub(crate) fn run(source: &Source, json: bool) -> Result<()> {
    let experiment = source.experiment()?;
    advice::hints(&Plan::new(experiment.clone())?).iter().for_each(output::hint);
    match json {
        true => output::print_json(&experiment),
        false => output::print(experiment.to_toml().trim_end()),
    }
}
