//! The planner that shows what a reward asks for, with no training.

use rollick_core::message::{Planner, Step, View, Viewed};
use rollick_core::metrics::EpisodeId;

use super::support::host::{Host, load};
use super::support::tasks::pendulum;

/// One episode, in views of these lengths.
fn preview(host: &Host, index: u32, cuts: &[u32]) -> Vec<Step> {
    let mut restart = Some(EpisodeId { updates: 0, index });
    let view = |&frames: &u32| {
        let view = View::Preview { planner: Planner::default(), restart: restart.take(), frames };
        match host.view(view) {
            Viewed::Preview(steps) => steps,
            other => panic!("{other:?}"),
        }
    };
    cuts.iter().flat_map(view).collect()
}

#[test]
fn it_swings_the_pendulum_up_and_holds_it() {
    let host = load(pendulum(&["env.max_steps=150"]));
    let episodes = [0, 1, 2, 3].map(|index| preview(&host, index, &[64; 3]));
    assert!(episodes.iter().any(|steps| steps[0].observation[0] < -0.5), "one starts hanging");
    for steps in episodes {
        assert_eq!(steps.len(), 150);
        let lowest = steps[110..].iter().map(|step| step.next_state[0].cos()).fold(1.0, f32::min);
        assert!(lowest > 0.9, "it sinks to a height of {lowest}");
    }
}

#[test]
fn it_is_the_same_however_its_frames_are_cut_and_ends_with_its_episode() {
    let host = load(pendulum(&[]));
    let whole = preview(&host, 0, &[64]);
    assert!(whole.len() == 50 && whole[49].truncated);
    for cuts in [&[1, 2, 46, 1, 5][..], &[25, 64, 64]] {
        assert_eq!(format!("{:?}", preview(&host, 0, cuts)), format!("{whole:?}"), "{cuts:?}");
    }
    assert_ne!(preview(&host, 1, &[1])[0].observation, whole[0].observation);
}
