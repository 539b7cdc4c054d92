//! Rollick's results, in other tools' formats. It needs no GPU and no file system.
//!
//! Internal: nothing here is a promised API.

mod agent;
mod animation;
mod c;
mod chart;
mod curves;
mod episode;
mod kind;
mod mapping;
mod metrics;
mod onnx;
mod picture;
mod policy;
mod sheet;
mod tensorboard;
pub mod text;

pub use agent::{Agent, Recollection};
pub use animation::Animation;
pub use c::c_header;
pub use chart::{Drawn, draw};
pub use episode::{episode_csv, episode_gif, scenery};
pub use kind::{Kind, is_tensorboard_entry};
pub use metrics::Metrics;
pub use onnx::onnx;
pub use picture::Picture;
use rollick_core::compare::{Entrant, Entry, compare};
use rollick_core::dataset::Dataset;
use rollick_core::experiment::tables::TableData;
use rollick_core::figure::{Figure, Format};
use rollick_core::message::{Curve, Export, Exported, PolicyFormat};
use rollick_core::metrics::Spread;
use rollick_core::run_file::{RunFile, SweepFile, zip};
use rollick_core::spreadsheet::Spreadsheet;
use rollick_core::{Error, Result};
use text::Fallback;

/// What the page asks for.
pub fn export(request: Export, fallback: Fallback) -> Result<Exported> {
    let bytes = match request {
        Export::Policy { format, file, run, weights } => {
            let mut file = RunFile::read(&file)?;
            weights.map(|new| file.replace_weights(&new.tensors, new.sha256)).transpose()?;
            match format {
                PolicyFormat::Onnx => onnx(&file, run)?,
                PolicyFormat::C => c_header(&file, run)?,
            }
        }
        Export::Metrics(file) => Metrics(&SweepFile::read(&file)?).csv(),
        Export::TensorBoard(file) => zip(&Metrics(&SweepFile::read(&file)?).tensorboard()),
        Export::Chart(file, format) => {
            whole(&Metrics(&SweepFile::read(&file)?).chart(), format, fallback)?
        }
        Export::Gif(footage) => episode_gif(&footage),
        Export::Steps(footage) => episode_csv(&footage)?,
        Export::Figure(figure, format) => whole(&figure, format, fallback)?,
        Export::Start { experiment, file } => {
            let started = experiment.starting_from(&SweepFile::read(&file)?)?;
            return Ok(Exported::Taught(started.teaching));
        }
        Export::Curve(file) => return curve(&SweepFile::read(&file)?).map(Exported::Curve),
        Export::Rows { experiment, origins, csv } => {
            let sheet = Spreadsheet::read(origins.first().map_or("", |first| &first.file), &csv)?;
            let headers = sheet.numeric_columns().into_iter().map(|at| sheet.header(at).into());
            let rows = TableData::read(&origins, &experiment.environment(), &sheet);
            return Ok(Exported::Rows(headers.collect(), rows));
        }
        Export::Log { data, csv } => {
            let log = Dataset::read(&data, &csv[..])?;
            let source = log.environment(data.file_name());
            return Ok(Exported::Log(log.into(), source));
        }
        Export::Columns { open, data, choices, csv } => {
            return mapping::columns(&open, *data, &choices, &csv);
        }
        Export::Csv(log) => log.to_csv(),
        Export::Compare { mut entries, files } => {
            for (name, file) in files {
                entries.push(Entry::of_file(&name, &SweepFile::read(&file)?));
            }
            return compare(&entries).map(Exported::Compared);
        }
    };
    Ok(Exported::File(bytes.into()))
}

fn curve(file: &SweepFile) -> Result<Curve> {
    let entries = [Entry::of_file("", file)];
    let points = Spread::curve(entries[0].results.iter().flat_map(|run| &run.curve));
    let trained = Entrant::all(&entries)?.into_iter().next().map(|entrant| entrant.settings);
    Ok(Curve { settings: trained.unwrap_or_else(|| file.experiment.clone()).into(), points })
}

/// A download has no place for a warning, so a figure with boxes for characters is refused.
fn whole(figure: &Figure, format: Format, fallback: Fallback) -> Result<Vec<u8>> {
    let Drawn { bytes, missing } = draw(figure, format, fallback);
    match missing.first().filter(|_| format != Format::Svg) {
        Some(first) => Err(Error::new(format!("this browser cannot draw “{first}” in a figure"))
            .with_help("choose SVG, or use the rollick command")),
        None => Ok(bytes),
    }
}
