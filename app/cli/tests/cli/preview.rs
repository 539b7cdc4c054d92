//! `rollick preview`.

use crate::{assert_refuses, json, number, numbers, rollick, without_adapter};

#[test]
fn the_planner_swings_the_pendulum_up() {
    let report = json(&rollick(&["preview", "pendulum", "--json"]).assert().success());
    let [theta, speed] = numbers(&report["last_state"])[..] else { panic!("{report}") };
    assert_eq!(report["steps"], 200);
    assert!(
        theta.cos() > 0.9 && speed.abs() < 1.0 && number(&report["score"]) > -500.0,
        "{report}"
    );

    let terms: f64 = report["terms"].as_object().unwrap().values().map(number).sum();
    assert!((terms - number(&report["return"])).abs() < 1e-6, "{report}");
}

#[test]
fn a_planner_with_nothing_to_try_is_refused() {
    for option in ["--horizon", "--samples"] {
        assert_refuses(&mut without_adapter(&["preview", "pendulum", option, "0"]), &[option]);
    }
}
