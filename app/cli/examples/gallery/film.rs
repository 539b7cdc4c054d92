//! Films a few agents that play a trained policy.

use rollick_core::Experiment;
use rollick_core::film::Film;
use rollick_core::message::{Command, Event, Sprite, View, Viewed};

use crate::follow;

const AGENTS: u32 = 9;
const SECONDS: f32 = 10.0;
/// The page blends between frames, so it needs no more than this many a second.
const MOST_FRAMES_PER_SECOND: f32 = 16.0;

/// `weights` is a safetensors file.
pub(crate) fn shoot(experiment: &Experiment, weights: &[u8]) -> Film {
    let environment = experiment.environment();
    let rate = environment.steps_per_second();
    let stride = (rate / MOST_FRAMES_PER_SECOND).ceil() as usize;
    let wanted = (SECONDS * rate) as usize;
    let (mut scenery, mut steps) = (Vec::new(), Vec::new());
    let view = View::Guests { agents: AGENTS, frames: 64, weights: weights.to_vec().into() };
    let more = || vec![Command::View { id: 0, run: 0, view: view.clone() }];
    follow(experiment, |event| match event {
        Event::Loaded { world, .. } => {
            scenery = world;
            Some(more())
        }
        Event::Viewed { viewed: Viewed::Swarm(frames), .. } => {
            steps.extend(frames);
            (steps.len() < wanted).then(more)
        }
        Event::Viewed { viewed, .. } => panic!("{viewed:?}"),
        _ => Some(Vec::new()),
    });
    // An episode that began since the frame before has taken fewer steps than lie between the two.
    let sprite = |Sprite { t, drawing }: Sprite| Sprite { t: t / stride as u32, drawing };
    let frames = || steps[..wanted].iter().step_by(stride);
    let take = |agent: usize| frames().map(|agents| sprite(agents[agent].clone())).collect();
    let takes = (0..AGENTS as usize).map(take).collect();
    Film {
        bounds: environment.view,
        world: scenery,
        frames_per_second: rate / stride as f32,
        takes,
    }
}
