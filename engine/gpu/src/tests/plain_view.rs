//! The view of an environment that draws nothing.

use rollick_core::Experiment;
use rollick_core::environment::Source;
use rollick_core::message::{View, Viewed};
use rollick_core::scene::{Drawing, Role};

use super::support::host::load;

#[test]
fn a_swarms_plot_carries_on_from_view_to_view_and_starts_afresh_with_an_episode() {
    let toml = "interface = 1\nname = 'Clock'\nstate.hour.range = [0, 8]\nchoices = { a = {}, b = {} }
        defaults = { env = { count = 64, max_steps = 5 }, reward.hour.expr = 'hour', score.expr = '1' }";
    let wgsl = "fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(); }
        fn step(s: State, a: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
            return Outcome(State(s.hour + 1.0), false);
        }";
    let experiment = Experiment::of_source(&Source::new(toml, wgsl).unwrap()).unwrap();
    let [bottom, _, top, _] = experiment.environment().panels()[0].corners.map(|corner| corner[1]);
    let host = load(experiment.with("learner.hidden", vec![4]).unwrap());
    let swarm = || match host.view(View::Swarm { agents: 2, frames: 3 }) {
        Viewed::Swarm(frames) => frames,
        other => panic!("{other:?}"),
    };
    let frames = [swarm(), swarm()].concat();
    let hours = |drawing: &Drawing, role| {
        let heights =
            drawing.iter().filter(|shape| shape.role == role).map(|shape| shape.corners[0][1]);
        Vec::from_iter(heights.map(|y| (8.0 * (y - bottom) / (top - bottom)).round() as u32))
    };
    let [lead, crowd] = [0, 1].map(|agent| &frames[4][agent].drawing);
    assert_eq!((hours(lead, Role::Goal), hours(lead, Role::Limb)), (vec![4, 3, 2, 1], vec![5]));
    assert_eq!((crowd.len(), hours(crowd, Role::Limb)), (1, vec![5]));
    assert_eq!(frames[5][0].drawing.len(), 1);
}
