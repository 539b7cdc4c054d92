//! A scripted driver for the racer, as a yardstick.

use rollick_core::Experiment;
use rollick_core::message::{Command, Event, Start, View, Viewed};
use rollick_core::metrics::EpisodeId;
use rollick_engine::host::{Options, converse};

const EPISODES: u32 = 10;

/// Flat out, steering at a point on the centre line ahead.
fn drive(observation: &[f32]) -> Vec<f32> {
    let (ahead, left) = (observation[2], observation[3]);
    vec![2.0 * left.atan2(ahead), 1.0]
}

/// Its mean laps in an episode.
pub(crate) fn laps() -> f32 {
    let experiment = Experiment::preset("racer", &[]).expect("the racer is built in");
    let (mut laps, mut started) = (0.0, 0);
    let options = Options { headless: true, only_views: true, ..Options::default() };
    pollster::block_on(converse(options, |event| {
        let step = match event {
            Event::Ready(_) => return Some(vec![Command::Load(experiment.clone().into())]),
            Event::Loaded { .. } => None,
            Event::Viewed { viewed: Viewed::Drive { mut user, .. }, .. } => user.pop(),
            Event::Refused(error) => panic!("{error}"),
            Event::Failed(failure) => panic!("{failure}"),
            _ => return Some(Vec::new()),
        };
        laps += step.as_ref().map_or(0.0, |step| step.score);
        let (restart, action) = match step.filter(|step| !step.truncated) {
            Some(step) => (None, drive(&step.next_observation)),
            None if started == EPISODES => return None,
            None => {
                started += 1;
                (Some(Start::Episode(EpisodeId { updates: 0, index: started })), vec![0.0, 1.0])
            }
        };
        Some(vec![Command::View {
            id: 0,
            run: 0,
            view: View::Drive { restart, actions: vec![action] },
        }])
    }));
    laps / EPISODES as f32
}
