//! A film of one real run: cars learn to race, coins are paid for, and they learn to cheat.

use std::fs;
use std::path::Path;

use glam::UVec2;
use rollick_core::gallery;
use rollick_core::message::{Command, Event, Sprite, View, Viewed};
use rollick_core::number::grouped;
use rollick_core::scene::{Bounds, Theme, surroundings_of};
use rollick_export::{Animation, Picture};

use crate::follow;

const AGENTS: u32 = 60;
const SIZE: UVec2 = UVec2::new(608, 500);
/// Room for a caption above the track and one below, in metres.
const MARGIN: f32 = 1.5;
const EDIT_AT: u32 = 24;
const UPDATES: u32 = 72;

/// Young policies change fastest, and the last is worth a longer look.
fn frames_of(update: u32) -> u32 {
    match update {
        ..8 => 9,
        UPDATES => 50,
        _ => 4,
    }
}

pub(crate) fn write(folder: &Path) -> std::io::Result<()> {
    let experiment = gallery::first().with("evaluation.every", 1).expect("it is a setting");
    let edited = experiment.with("reward.coins.weight", 1).expect("the racer has coins");
    let environment = experiment.environment();
    let Bounds { low, high } = environment.view;
    let bounds = Bounds { low: [low[0], low[1] - MARGIN], high: [high[0], high[1] + MARGIN] };
    let (mut film, mut still, mut update, mut figures) = (None, None, 0, String::new());
    follow(&experiment, |event| match event {
        Event::Loaded { world, .. } => {
            let scenery = Picture::of_world(&world, bounds, SIZE, Theme::LIGHT);
            film = Some((Animation::new(&scenery), scenery));
            Some(Vec::new())
        }
        Event::Evaluated(all) => {
            let mean = &all.runs[0].as_ref()?.mean;
            let reward = mean.episodic_return(&Vec::from_iter(all.prices.values().copied()));
            figures = format!(
                "{} steps     reward {reward:.0}     laps {:.1}",
                grouped(all.steps()),
                mean.score
            );
            update = all.updates;
            Some(vec![swarm(frames_of(update))])
        }
        Event::Viewed { viewed: Viewed::Swarm(frames), .. } => {
            let (animation, scenery) = film.as_mut()?;
            let title = if update <= EDIT_AT {
                "Paid for progress, cars learn to race"
            } else {
                "Paid for coins too, they learn to cheat"
            };
            let scenery = scenery
                .clone()
                .with_caption(title, 34.0)
                .with_caption(&figures, SIZE.y as f32 - 16.0);
            for agents in &frames {
                let picture = peopled(scenery.clone(), agents);
                animation.show(&picture, 1.0 / environment.steps_per_second());
                still = still.take().or((update == EDIT_AT).then_some(picture));
            }
            let edit = (update == EDIT_AT).then(|| Command::Edit(edited.clone().into()));
            (update < UPDATES).then(|| edit.into_iter().chain([Command::SingleUpdate]).collect())
        }
        _ => Some(Vec::new()),
    });
    eprintln!("The recording ends at {figures}");
    let ((animation, _), still) = film.zip(still).expect("the run went to its end");
    fs::write(folder.join("recording.png"), still.to_png())?;
    fs::write(folder.join("recording.gif"), animation.finish())
}

fn peopled(scenery: Picture, agents: &[Sprite]) -> Picture {
    let (surroundings, lead) = surroundings_of(&agents[0].drawing);
    scenery.with(surroundings).with_crowd(agents[1..].iter().map(|agent| &agent.drawing)).with(lead)
}

fn swarm(frames: u32) -> Command {
    Command::View { id: 0, run: 0, view: View::Swarm { agents: AGENTS, frames } }
}
