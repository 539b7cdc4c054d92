//! Trains each example and preset, and writes to `public/gallery/` their pictures, their policies and
//! the recording. Give ids, or `recording`, to make only those.

mod recording;

use std::fs;
use std::path::Path;

use glam::UVec2;
use rollick_core::message::{Command, Event, Goal, Sprite, View, Viewed};
use rollick_core::run_file::RunFile;
use rollick_core::scene::{Drawing, Theme, surroundings_of};
use rollick_core::{Experiment, gallery};
use rollick_engine::host::{Options, converse};
use rollick_export::Picture;

const PICTURE: UVec2 = UVec2::new(480, 300);
const AGENTS: u32 = 60;

/// What training one entry gave.
#[derive(Default)]
struct Entry {
    world: Drawing,
    agents: Vec<Sprite>,
    /// As a safetensors file.
    weights: Vec<u8>,
}

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../public/gallery");
    fs::create_dir_all(&folder)?;
    let chosen: Vec<_> = std::env::args().skip(1).collect();
    let is_chosen = |id: &str| chosen.is_empty() || chosen.iter().any(|other| other == id);
    for (id, experiment) in
        gallery::examples().chain(gallery::presets()).filter(|(id, _)| is_chosen(id))
    {
        let bounds = experiment.environment().view;
        let Entry { world, agents, weights } = train(id, &experiment);
        fs::write(folder.join(format!("{id}.safetensors")), weights)?;
        for (scheme, theme) in [("light", Theme::LIGHT), ("dark", Theme::DARK)] {
            let picture = peopled(Picture::of_world(&world, bounds, PICTURE, theme), &agents);
            fs::write(folder.join(format!("{id}-{scheme}.png")), picture.to_png())?;
        }
    }
    if is_chosen("recording") {
        recording::write(&folder)?;
    }
    Ok(())
}

fn peopled(scenery: Picture, agents: &[Sprite]) -> Picture {
    let (surroundings, lead) = surroundings_of(&agents[0].drawing);
    scenery.with(surroundings).with_crowd(agents[1..].iter().map(|agent| &agent.drawing)).with(lead)
}

fn swarm(frames: u32) -> Command {
    Command::View { id: 0, run: 0, view: View::Swarm { agents: AGENTS, frames } }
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

fn train(id: &str, experiment: &Experiment) -> Entry {
    let mut entry = Entry::default();
    follow(experiment, |event| match event {
        Event::Loaded { world, .. } => {
            entry.world = world;
            Some(vec![Command::Train(Goal::default())])
        }
        Event::Finished(_) => Some(vec![Command::Save { id: 0 }]),
        Event::Saved(saved) => {
            eprintln!("{id} scores {:.2}", saved.score.unwrap_or(f32::NAN));
            entry.weights =
                RunFile::read(&saved.file).expect("the engine wrote it").weights.to_bytes();
            Some(vec![swarm(43)])
        }
        Event::Viewed { viewed: Viewed::Swarm(mut frames), .. } => {
            entry.agents = frames.pop()?;
            None
        }
        _ => Some(Vec::new()),
    });
    entry
}
