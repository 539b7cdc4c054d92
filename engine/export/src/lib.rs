//! Rollick's results, in other tools' formats. It needs no GPU and no file system.
//!
//! Internal: nothing here is a promised API.

mod animation;
mod chart;
mod episode;
mod onnx;
mod picture;
mod tensorboard;

pub use animation::Animation;
pub use chart::chart;
pub use episode::{episode_csv, episode_gif};
pub use onnx::onnx;
pub use picture::Picture;
use rollick_core::Result;
use rollick_core::message::Export;
use rollick_core::run_file::{RunFile, metrics_csv, zip};
pub use tensorboard::tensorboard;

/// The file that the page asks for.
pub fn export(request: &Export) -> Result<Vec<u8>> {
    Ok(match request {
        Export::Onnx { file, run } => onnx(&RunFile::read(file)?, *run)?,
        Export::Metrics(file) => {
            let file = RunFile::read(file)?;
            metrics_csv(&file.metrics, file.experiment.seed)
        }
        Export::TensorBoard(file) => {
            let file = RunFile::read(file)?;
            zip(&tensorboard(&file.metrics, file.experiment.seed))
        }
        Export::Chart(file) => {
            let file = RunFile::read(file)?;
            chart(&file.experiment, &file.metrics)
        }
        Export::Gif(footage) => episode_gif(footage),
        Export::Steps(footage) => episode_csv(footage)?,
    })
}
