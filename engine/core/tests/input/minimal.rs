//! What an environment may leave out, and its action mask.

use glam::Vec2;
use rollick_core::environment::{Plot, Source};
use rollick_core::robustness::Axis;
use rollick_core::scene::Role;
use rollick_core::{Environment, Experiment, Plan};

use crate::{assert_says, underlined};

const TASK: &str =
    "interface = 1\nname = 'Bare'\ndefaults = { reward.x.expr = 'x', score.expr = 'x' }";
const CHOICES: &str = "state.x = {}\nchoices = { a = {}, b = {} }";

fn source(declared: &str, wgsl: &str) -> Source {
    Source::new(&format!("{TASK}\n{declared}"), wgsl).unwrap()
}

fn bare(declared: &str) -> Environment {
    Environment::new("", &source(declared, "").toml, "").unwrap()
}

#[test]
fn without_observations_the_policy_sees_the_state_that_is_not_hidden() {
    let environment = bare(&format!("{CHOICES}\nstate.secret.hidden = true\nstate.y.count = 2"));
    assert!(environment.observation.keys().eq(["x", "y_0", "y_1"]));
}

#[test]
fn default_keys_leave_those_that_are_declared_alone() {
    let keys =
        |declared: &str| Vec::from_iter(bare(declared).choices.into_values().map(|it| it.key));
    assert_eq!(keys(CHOICES), [Some("1".into()), Some("2".into())]);
    assert_eq!(keys("state.x = {}\nchoices = { a = {}, b.key = 'b' }"), [None, Some("b".into())]);
    let most = String::from_iter((0..32).map(|at| format!("choices.c{at} = {{}}\n")));
    assert!(keys(&format!("{most}state.x = {{}}")).iter().all(Option::is_some));

    let controls =
        "controls.a.range = [0, 1]\ncontrols.b = { range = [0, 1], keys = ['ArrowLeft', 'z'] }";
    let first = bare(&format!("state.x = {{}}\n{controls}")).controls[0].keys.clone();
    assert_eq!(first.unwrap(), ["ArrowDown", "ArrowUp"]);
}

#[test]
fn the_noise_on_an_unbounded_observation_is_in_its_own_units() {
    use rollick_core::noise::Noise::Deviation;
    let declared = format!("{CHOICES}\nstate.y.range = [3, inf]\nstate.z.range = [-inf, inf]");
    let noisy =
        Experiment::of_source(&source(&declared, "")).unwrap().with("env.observation_noise", 0.5);
    let deviations = [0.25, 0.5, 0.5].map(|deviation| [Deviation(deviation); 2]);
    assert_eq!(Plan::new(noisy.unwrap()).unwrap().observation_noise(), deviations);
    for range in ["[inf, inf]", "[inf, -inf]", "[nan, inf]", "[-inf, -inf]"] {
        let error =
            Experiment::of_source(&source(&format!("{CHOICES}\nstate.y.range = {range}"), ""));
        assert_eq!(underlined(&error.unwrap_err()), range);
    }
}

#[test]
fn a_plain_view_plots_an_episodes_latest_steps_within_its_picture() {
    let environment = bare(&format!("{CHOICES}\nstate.y.range = [-inf, inf]"));
    let mut plot = Plot::default();
    let mut drawn = |values: [f32; 2], begins_episode| {
        plot.push(0, values.into(), begins_episode);
        plot.draw(&environment, &plot.scales(&environment), 0, &values)
    };
    let lines = |drawing: &[rollick_core::scene::Shape]| {
        drawing.iter().filter(|shape| shape.role == Role::Goal).count()
    };
    let rising = (0..100).map(|t| drawn([0.5, 1e3 * t as f32], t == 0)).last().unwrap();
    assert_eq!(lines(&rising), 2 * 47);
    let [.., bounded, fitted] = rising[..] else { panic!("there are no dots") };
    let [top, bottom] =
        <[_; 2]>::try_from(environment.panels()).unwrap().map(|panel| panel.corners);
    assert!((bounded.corners[0][1] - top[0][1].midpoint(top[2][1])).abs() < 1e-5);
    assert!(Vec2::from(fitted.corners[0]).abs_diff_eq(bottom[2].into(), 1e-5));

    let [low, high] = [environment.view.low, environment.view.high].map(Vec2::from);
    let wild = drawn([7.0, f32::NAN], false);
    assert!(wild.iter().flat_map(|shape| shape.corners()).all(|at| at.clamp(low, high) == at));
    assert_eq!(lines(&drawn([0.0; 2], true)), 0);
    assert!(environment.labels().iter().any(|label| label.text == "y, scaled to fit"));
    assert!(Environment::find("cartpole").unwrap().labels().is_empty());
}

#[test]
fn a_mask_needs_choices_its_flag_and_no_delay() {
    let allowed = "fn allowed(s: State, choice: Action, p: Params) -> bool { return true; }";
    let unflagged = Experiment::check_presets(&source(CHOICES, allowed)).unwrap_err();
    assert_says(&unflagged, &["nothing calls `allowed`", "`action_mask = true`"]);

    let steered = source("action_mask = true\nstate.x = {}\ncontrols.a.range = [0, 1]", allowed);
    assert_says(&Experiment::of_source(&steered).unwrap_err(), &["needs `[choices]`"]);

    let masked =
        Experiment::of_source(&source(&format!("action_mask = true\n{CHOICES}"), allowed)).unwrap();
    let cause = "may no longer be allowed";
    assert_says(&masked.with("env.action_delay", vec![0, 1]).unwrap_err(), &[cause]);
    assert_says(&Axis::new(&masked, "action_delay", None, 3).unwrap_err(), &[cause]);
}
