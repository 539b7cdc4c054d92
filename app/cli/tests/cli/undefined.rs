//! A signal or an observation that is not a number stops whatever meets it, and is named.

use serde_json::json;

use crate::{Folder, assert_says, json, stderr};

/// The template, with a signal `gauge`. Once the puck is heavy, `gauge` or else the observation `speed`
/// is NaN.
fn spoiled(in_signal: bool) -> Folder {
    let folder = Folder::new();
    folder.rollick("new-env mine").assert().success();
    let edit = |name: &str, changes: &[(&str, &str)]| {
        let text = String::from_utf8(folder.read(name)).unwrap();
        let text = changes.iter().fold(text, |text, (old, new)| text.replace(old, new));
        folder.write(name, text.as_bytes());
    };
    let spoil = |is_on: bool| if is_on { "sqrt(2.0 - p.mass)" } else { "0.0" };
    edit("mine/env.toml", &[("[signals]", "[signals]\ngauge.doc = ''")]);
    edit(
        "mine/env.wgsl",
        &[
            ("Signals(", &format!("Signals({}, ", spoil(in_signal))),
            (
                "Observation(s.x, s.speed",
                &format!("Observation(s.x, s.speed + {}", spoil(!in_signal)),
            ),
        ],
    );
    folder.write(
        "a.toml",
        b"env = { path = 'mine', count = 16 }\nsteps = 1\nlearner = { hidden = [4], minibatches = 1 }
        reward.level.expr = 'clamp(gauge, 0, 1)'",
    );
    folder
}

#[test]
fn a_clamp_makes_no_number_of_a_signal() {
    let folder = spoiled(true);
    let mut step = folder.rollick("step a.toml --set env.params.mass=3");
    let run = step.write_stdin(json!({ "action": [0] }).to_string()).assert().code(1);
    assert_says(
        stderr(&run),
        &["reward term `level` read the signal `gauge`, which is not a number"],
    );
}

#[test]
fn a_policy_is_never_scored_on_such_an_observation() {
    const CAUSE: &str = "the observation `speed` is not finite";
    let folder = spoiled(false);
    folder.run_list("train a.toml --out good.rollick");
    let failing = [
        "train a.toml --set env.params.mass=3 --out bad.rollick",
        "train a.toml --set env.params.mass=3 --set start.from=policy --set start.file=good.rollick",
        "train good.rollick --set env.params.mass=3 --set steps=1000",
        "eval bad.rollick",
        "record bad.rollick --out shown.rollick",
        "robustness good.rollick --over mass=3:4:2",
    ];
    for line in failing {
        assert_says(stderr(&folder.rollick(line).assert().code(1)), &[CAUSE]);
    }
    let grid = json(
        &folder.rollick("robustness good.rollick --over mass=1:3:2 --json").assert().success(),
    );
    assert!(grid["scores"][0][0].is_number() && grid["scores"][0][1].is_null(), "{grid}");
    assert_eq!(grid["error"], CAUSE);
}
