//! `rollick preview`.

use crate::{Folder, assert_refuses, json, number, numbers, rollick, without_adapter};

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

#[test]
fn a_planner_keeps_a_constraint_and_is_paid_what_a_run_has_learned() {
    let folder = Folder::new();
    let preview = |line: &str| {
        json(
            &folder
                .rollick(&format!("preview {line} --samples 64 --horizon 10 --json"))
                .assert()
                .success(),
        )
    };
    folder.write(
        "limited.toml",
        b"env = { id = 'pendulum', max_steps = 30 }\nreward.push.expr = 'torque'
        constraint.effort = { expr = 'abs(torque)', limit = 15 }",
    );
    let effort = number(&preview("limited.toml")["costs"]["effort"]);
    assert!((12.0..=15.01).contains(&effort), "{effort}, where 60 could be spent");

    folder.write(
        "taught.toml",
        b"steps = 2048\nenv = { id = 'pendulum', max_steps = 8, count = 16 }\nscore.expr = 'torque'
        reward.liked.learned = 'preferences'\nlearner = { hidden = [4], minibatches = 1 }
        preferences = { teacher = 'torque', clip_steps = 4, learning_rate = 0.03 }",
    );
    assert!(number(&preview("taught.toml")["score"]) > 12.0, "the teacher pays");
    for (sign, teacher) in [(1.0, "torque"), (-1.0, "-torque")] {
        folder.run_list(&format!(
            "train taught.toml --set preferences.teacher={teacher} --out a.rollick --force"
        ));
        let report = preview("a.rollick");
        assert!(sign * number(&report["score"]) > 12.0, "{report}");
        assert_ne!(number(&report["return"]), sign * number(&report["score"]), "the networks pay");
    }
    let mut untaught = folder
        .rollick("preview pendulum --set reward=false --set reward.liked.learned=preferences");
    assert_refuses(&mut untaught, &["nothing has been learned yet"]);
}
