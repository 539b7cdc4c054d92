//! Trains each example and preset, and writes to `public/gallery/` their policies, their films and the
//! recording. Give ids, or `recording`, to make only those. With `--films`, the policies stay as they are.

mod film;
mod recording;

use std::fs;
use std::path::Path;

use rollick_core::message::{Command, Event, Goal};
use rollick_core::run_file::RunFile;
use rollick_core::{Experiment, gallery};
use rollick_engine::host::{Options, converse};

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../public/gallery");
    fs::create_dir_all(&folder)?;
    let mut chosen: Vec<_> = std::env::args().skip(1).collect();
    let trains = chosen.extract_if(.., |word| word == "--films").count() == 0;
    let is_chosen = |id: &str| chosen.is_empty() || chosen.iter().any(|other| other == id);
    for (id, experiment) in
        gallery::examples().chain(gallery::presets()).filter(|(id, _)| is_chosen(id))
    {
        let policy = folder.join(format!("{id}.safetensors"));
        if trains {
            fs::write(&policy, train(id, &experiment))?;
        }
        let film = film::shoot(&experiment, &fs::read(policy)?);
        fs::write(folder.join(format!("{id}.film")), film.to_bytes())?;
    }
    if trains && is_chosen("recording") {
        recording::write(&folder)?;
    }
    Ok(())
}

/// Loads an experiment, and passes on every event that is no error.
fn follow(experiment: &Experiment, mut answer: impl FnMut(Event) -> Option<Vec<Command>>) {
    pollster::block_on(converse(Options::default(), |event| match event {
        Event::Ready(_) => Some(vec![Command::Load(experiment.clone().into())]),
        Event::Refused(error) => panic!("{error}"),
        Event::Failed(failure) => panic!("{failure}"),
        event => answer(event),
    }));
}

/// Returns the weights, as a safetensors file.
fn train(id: &str, experiment: &Experiment) -> Vec<u8> {
    let mut weights = Vec::new();
    follow(experiment, |event| match event {
        Event::Loaded { .. } => Some(vec![Command::Train(Goal::default())]),
        Event::Finished(_) => Some(vec![Command::Save { id: 0 }]),
        Event::Saved(saved) => {
            eprintln!("{id} scores {:.2}", saved.score.unwrap_or(f32::NAN));
            let mut tensors = RunFile::read(&saved.file).expect("the engine wrote it").weights;
            // Only training meets the past policies, which would multiply the download.
            tensors.0.retain(|name, _| !name.starts_with("pool."));
            weights = tensors.to_bytes();
            None
        }
        _ => Some(Vec::new()),
    });
    weights
}
