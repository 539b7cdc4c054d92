//! Hidden observations, history, noise and delay, as settings.

use rollick_core::experiment::{Edit, Effect, Param};
use rollick_core::noise::Noise::Deviation;
use rollick_core::robustness::{Axis, Condition};
use rollick_core::{Experiment, Plan};

use crate::{accepted, assert_says, cartpole, refused, underlined};

fn plan(sets: &[&str]) -> Plan {
    Plan::new(accepted(&cartpole(""), sets)).unwrap()
}

#[test]
fn a_policy_sees_the_latest_observation_and_then_each_earlier_step() {
    let plan = plan(&["env.hide=['x_dot', 'theta_dot']", "env.history=3"]);
    let earlier = "x[-1] theta[-1] action.push_left[-1] action.push_right[-1]";
    let all = format!("x theta {earlier} {}", earlier.replace('1', "2"));
    assert_eq!((plan.observation_names().join(" "), plan.observations()), (all, 10));
    let ranges = [1, 7, 8].map(|at| plan.observation_range(at));
    assert_eq!(ranges, [Some([-0.21, 0.21]), Some([-0.21, 0.21]), None]);
}

#[test]
fn a_list_of_names_may_have_lost_its_quotes_to_a_shell() {
    for set in ["env.hide=[x_dot,theta_dot]", "env.hide=theta_dot, x_dot, x_dot"] {
        assert_eq!(plan(&[set]).latest_names(), ["x", "theta"]);
    }
    assert_eq!(plan(&["env.hide=x", "env.hide=false"]).latest_width(), 4);
}

#[test]
fn a_mistake_is_named_and_shown_in_its_place() {
    let cases = [
        ("hide", "['x_dott']", "did you mean `x_dot`?"),
        ("hide", "[1]", "a list of observations' names"),
        ("hide", "['x', 'x_dot', 'theta', 'theta_dot']", "nothing to observe"),
        ("history", "0", "from 1 to 32"),
        ("history", "30", "lower it to 21"),
        ("action_delay", "[5, 1]", "with the lower first"),
        ("action_delay", "[1, 2.5]", "a whole number from 0 to 16, or a pair"),
        ("observation_noise", "{ thetta = 0.1 }", "did you mean `theta`?"),
        ("observation_noise", "[0, 11]", "a number from 0 to 10"),
    ];
    for (key, value, phrase) in cases {
        let error = refused(&cartpole(&format!("env.{key} = {value}")), &[]);
        assert_says(&error, &[&format!("env.{key}"), phrase]);
        assert_eq!(underlined(&error), if value.contains("thetta") { "thetta" } else { value });
    }
}

#[test]
fn each_observation_has_its_own_noise_wherever_hiding_puts_it() {
    let plan =
        plan(&["env.hide=x", "env.observation_noise={ x_dot = 0.5, theta_dot = [0, 0.25] }"]);
    let deviations = [[1.5, 1.5], [0.0, 0.0], [0.0, 1.0]].map(|ends| ends.map(Deviation));
    assert_eq!(plan.observation_noise(), deviations);
}

#[test]
fn setting_one_observations_noise_leaves_the_others_theirs() {
    let levels = |experiment: &Experiment| {
        let environment = experiment.environment();
        let level = |one| experiment.env.observation_noise.of(one).bounds()[1];
        Vec::from_iter(environment.observation.iter().map(level))
    };
    let (all, wanted) = (cartpole("env.observation_noise = [0, 0.5]"), [0.1, 0.5, 0.5, 0.5]);
    assert_eq!(levels(&accepted(&all, &["env.observation_noise.x=0.1"])), wanted);
    assert_eq!(levels(&accepted(&all, &[]).with("env.observation_noise.x", 0.1).unwrap()), wanted);

    let swept = accepted(&format!("{all}\nsweep.'env.observation_noise.x' = [0.1, 0]"), &[]);
    let variants = Vec::from_iter(swept.variants().unwrap().iter().map(levels));
    assert_eq!(variants, [wanted, [0.0, 0.5, 0.5, 0.5]]);

    let mut mapped = accepted(&all, &[]);
    let environment = mapped.environment();
    Condition::NoiseOf("x".into()).set(&mut mapped.env, &environment, 0.1);
    assert_eq!(levels(&mapped), wanted);

    let of_array =
        |set| levels(&accepted("env = { id = 'navigate', observation_noise = 0.5 }", &[set]));
    let count = |set, level| of_array(set).into_iter().filter(|it| *it == level).count();
    assert_eq!(count("env.observation_noise.beam_1=0", 0.0), 1);
    assert_eq!(count("env.observation_noise.beam=0.1", 0.1), 9);
}

#[test]
fn a_saved_table_of_noise_does_not_regain_what_the_environments_has() {
    let quiet = accepted("env = 'ball-and-beam'", &["env.observation_noise.angle=0"]);
    assert_eq!(accepted(&quiet.to_toml(), &[]), quiet);
}

#[test]
fn an_edit_leads_from_any_noise_and_delay_to_any_other() {
    let sets = [
        "env.observation_noise=0",
        "env.observation_noise=[0, 0.1]",
        "env.observation_noise={ x = 0.1 }",
        "env.observation_noise={ theta = [0.1, 0.2], x = 0.1 }",
        "env.action_delay=[1, 5]",
    ];
    for (from, to) in sets.iter().flat_map(|from| sets.iter().map(move |to| (from, to))) {
        let (before, after) = (plan(&[from]), plan(&[to]));
        let (effect, set) = before.change_to(&after);
        assert_eq!(effect, if from == to { Effect::Nothing } else { Effect::Compile });
        assert_eq!(before.after(&Edit { update: 1, set }).unwrap().experiment, after.experiment);
        let saved = after.experiment.to_toml();
        assert_eq!(Experiment::parse("saved", &saved, &[]).unwrap(), after.experiment);
    }
    assert_eq!(plan(&[]).change_to(&plan(&["env.history=2"])).0, Effect::Restart);
}

#[test]
fn ranges_of_delay_and_one_observations_noise_are_swept() {
    let sweep = "env.action_delay = [1, 2]\n[sweep]
        'env.action_delay' = [0, [1, 5]]
        'env.observation_noise.x' = { from = 0, to = 0.5, count = 2 }";
    let variants = accepted(&cartpole(sweep), &[]).variants().unwrap();
    let of = |one: &Experiment| (one.env.action_delay, one.env.observation_noise.highest());
    let (delays, levels) = ([Param::Fixed(0), Param::Range([1, 5])], [0.0, 0.5].map(Param::Fixed));
    let expected = delays.map(|delay| levels.map(|level| (delay, level))).concat();
    assert_eq!(Vec::from_iter(variants.iter().map(of)), expected);
}

#[test]
fn an_axis_of_delay_is_whole_and_one_of_noise_needs_a_visible_observation() {
    let experiment = plan(&["env.action_delay=[1, 2]", "env.hide=x"]).experiment;
    let axis = |name, ends| Axis::new(&experiment, name, ends, 9);
    let delay = axis("env.action_delay", Some([0.0, 3.0])).unwrap();
    assert_eq!((delay.values, delay.trained), (vec![0.0, 1.0, 2.0, 3.0], [1.0, 2.0]));
    assert_eq!(axis("observation_noise.theta", None).unwrap().values[..2], [0.0, 0.025]);
    assert_says(&axis("action_delay", Some([0.0, 2.5])).unwrap_err(), &["a whole number"]);
    assert_says(&axis("observation_noise.x", None).unwrap_err(), &["no observation `x`"]);
}
