//! `rollick record`.

mod demonstrations;
mod log;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use rollick_core::Error;
use rollick_core::number::{counted, grouped, significant};
use serde_json::json;

use crate::destination::{Destination, RENAME_OR_FORCE};
use crate::source::{Source, is_csv};
use crate::{Result, adapter, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Play this baseline, which needs no run file, in the place of a policy.
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// Which run's policy plays, counted from 0.
    #[arg(long, value_name = "N")]
    run: Option<u32>,
    /// How many episodes.
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    episodes: u32,
    /// For a log: the share of actions that are drawn uniformly. At 1, no policy is needed.
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = within(0.0..=1.0))]
    random_share: f64,
    /// For a log: the deviation of the noise on controls. 1 is half a control's range.
    #[arg(long, value_name = "DEVIATION", default_value_t = 0.0, value_parser = within(0.0..=10.0))]
    noise: f64,
    /// For a log: the seed of its starts and its noise.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// The file to write: a log if its name ends in .csv, and else a copy of the source with the episodes.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file, whatever it holds.
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    adapter: adapter::Arguments,
}

fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> std::result::Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number
            .ok_or_else(|| format!("it must be a number from {} to {}", range.start(), range.end()))
    }
}

struct Recorded {
    file: Vec<u8>,
    steps: u64,
    /// What the episodes are judged by, with its sum over them.
    total: (&'static str, f64),
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    let &Arguments { ref out, episodes, force, .. } = arguments;
    let destination = Destination::file(out)?;
    if !force && !destination.is_vacant() {
        let error = Error::new(format!("`{}` already exists", out.display()));
        return Err(error.with_help(RENAME_OR_FORCE).into());
    }
    let Recorded { file, steps, total: (measure, total) } =
        if is_csv(out) { log::record(arguments)? } else { demonstrations::record(arguments)? };
    let mean = total / f64::from(episodes);
    destination.write(&file)?;
    match json {
        true => output::print_json(
            &json!({ "file": out, "episodes": episodes, "steps": steps, measure: mean }),
        ),
        false => output::print(format_args!(
            "Wrote {}, with {} steps in all, to {}. The mean {measure} is {}.",
            counted(episodes as usize, "episode"),
            grouped(steps),
            out.display(),
            significant(mean, 4)
        )),
    }
}
