//! Trains each example and preset, and writes the gallery's pictures and the page's recording to
//! `public/gallery/`.

use std::fs;
use std::path::Path;

use glam::UVec2;
use rollick_core::message::{Command, Event, Goal, Sprite, View, Viewed};
use rollick_core::scene::{Drawing, Theme};
use rollick_core::{Experiment, gallery};
use rollick_engine::host::{Options, converse};
use rollick_export::{Animation, Picture};

const PICTURE: UVec2 = UVec2::new(480, 300);
const RECORDING: UVec2 = UVec2::new(608, 450);
/// The examples that the recording shows, one after the other.
const RECORDED: [&str; 2] = ["racer-laps", "racer-coins"];
const AGENTS: u32 = 60;
const FRAMES: u32 = 64;

/// A trained swarm.
struct Film {
    world: Drawing,
    frames: Vec<Vec<Sprite>>,
}

fn main() -> std::io::Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../public/gallery");
    fs::create_dir_all(&folder)?;
    let mut recording = None;
    for (id, experiment) in gallery::examples().chain(gallery::presets()) {
        eprintln!("Training {id}");
        let environment = experiment.environment();
        let Film { world, frames } = film(experiment);
        let scenery = |size, theme| Picture::of_world(&world, environment.view, size, theme);
        for (scheme, theme) in [("light", Theme::LIGHT), ("dark", Theme::DARK)] {
            let picture = peopled(scenery(PICTURE, theme), &frames[frames.len() / 3]);
            fs::write(folder.join(format!("{id}-{scheme}.png")), picture.to_png())?;
        }
        if RECORDED.contains(&id) {
            let scenery = scenery(RECORDING, Theme::LIGHT);
            if recording.is_none() {
                fs::write(
                    folder.join("recording.png"),
                    peopled(scenery.clone(), &frames[0]).to_png(),
                )?;
            }
            let animation = recording.get_or_insert_with(|| Animation::new(&scenery));
            for agents in &frames {
                animation
                    .show(&peopled(scenery.clone(), agents), 1.0 / environment.steps_per_second());
            }
        }
    }
    fs::write(folder.join("recording.gif"), recording.expect("the racer is built in").finish())
}

fn peopled(scenery: Picture, agents: &[Sprite]) -> Picture {
    scenery.with_crowd(agents[1..].iter().map(|agent| &agent.drawing)).with(&agents[0].drawing)
}

fn film(experiment: Experiment) -> Film {
    let mut film = Film { world: Drawing::new(), frames: Vec::new() };
    let view =
        || Command::View { id: 0, run: 0, view: View::Swarm { agents: AGENTS, frames: FRAMES } };
    pollster::block_on(converse(Options::default(), |event| match event {
        Event::Ready(_) => Some(vec![Command::Load(experiment.clone().into())]),
        Event::Loaded { world, .. } => {
            film.world = world;
            Some(vec![Command::Train(Goal::default())])
        }
        Event::Finished(_) => Some(vec![view()]),
        Event::Viewed { viewed: Viewed::Swarm(frames), .. } => {
            film.frames.extend(frames);
            (film.frames.len() < 2 * FRAMES as usize).then(|| vec![view()])
        }
        Event::Refused(error) => panic!("{error}"),
        Event::Failed(failure) => panic!("{failure}"),
        _ => Some(Vec::new()),
    }));
    film
}
