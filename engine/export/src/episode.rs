//! One episode, as a GIF or as a table.

use glam::Vec2;
use rollick_core::message::{Footage, Step};
use rollick_core::scene::{Drawing, Theme};
use rollick_core::{Environment, Plan, Result};

use crate::{Animation, Picture};

/// In pixels.
const LARGEST_PICTURE: Vec2 = Vec2::new(560.0, 420.0);
/// How long the last step stays, before the episode starts again.
const REST_SECONDS: f32 = 0.8;

/// The picture on which each step of an episode is painted.
pub fn scenery(environment: &Environment, world: &Drawing) -> Picture {
    let view = Vec2::from(environment.view.high) - Vec2::from(environment.view.low);
    let size = (view * (LARGEST_PICTURE / view).min_element()).round().max(Vec2::ONE).as_uvec2();
    Picture::of_world(world, environment.view, size, Theme::LIGHT)
        .with_labels(&environment.labels())
}

/// At the environment's natural speed.
pub fn episode_gif(footage: &Footage) -> Vec<u8> {
    let environment = footage.experiment.environment();
    let scenery = scenery(&environment, &footage.world);
    let mut animation = Animation::new(&scenery);
    for (t, step) in (1..).zip(&footage.steps) {
        let is_last = t == footage.steps.len();
        let seconds = if is_last { REST_SECONDS } else { environment.steps_per_second().recip() };
        animation.show(&scenery.clone().with(&step.drawing), seconds);
    }
    animation.finish()
}

/// A name that a user chose never starts a cell, so a spreadsheet takes none for a formula.
pub fn episode_csv(footage: &Footage) -> Result<Vec<u8>> {
    let plan = Plan::new(*footage.experiment.clone())?;
    let (environment, prices) = (&plan.environment, plan.experiment.prices());
    let mut header = vec!["t".to_string()];
    header.extend(plan.observation_names().iter().map(|name| format!("observation:{name}")));
    let masked = environment.choices.keys().filter(|_| environment.action_mask);
    header.extend(masked.map(|name| format!("allowed:{name}")));
    header.extend(environment.choices.keys().map(|name| format!("chance:{name}")));
    header.extend(environment.is_discrete().then(|| "action".into()));
    header.extend(environment.controls.keys().map(|name| format!("action:{name}")));
    header.extend(environment.state.keys().map(|name| format!("next_state:{name}")));
    header.extend(prices.keys().map(|name| format!("paid:{name}")));
    header.extend(["reward", "score", "value", "terminated", "truncated"].map(String::from));

    let row = |(t, step): (u32, &Step)| {
        let mut numbers = [&[t as f32][..], &step.observation].concat();
        let allowed = step.allowed.into_iter().flat_map(|it| it.flags(environment.choices.len()));
        numbers.extend(allowed.map(f32::from));
        numbers.extend(step.policy.iter().take(environment.choices.len()));
        numbers.extend(step.action.iter().take(environment.is_discrete().into()));
        let controls = environment.controls.values().zip(&step.action);
        numbers
            .extend(controls.map(|(control, raw)| raw.clamp(control.range[0], control.range[1])));
        numbers.extend(&step.next_state);
        numbers
            .extend(prices.values().zip(&step.terms).map(|(weight, term)| *weight as f32 * term));
        numbers.extend([step.reward, step.score, step.value]);
        numbers.extend([step.terminated, step.truncated].map(f32::from));
        let cell = |number: &f32| if number.is_nan() { String::new() } else { number.to_string() };
        numbers.iter().map(cell).collect()
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    for cells in [header].into_iter().chain((1..).zip(&footage.steps).map(row)) {
        table.write_record(cells).expect("rows are of one length");
    }
    Ok(table.into_inner().expect("memory can be written to"))
}
