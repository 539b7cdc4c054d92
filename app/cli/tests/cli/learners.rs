//! Choosing a learner on the command line, which needs no adapter.

use serde_json::json;

use crate::{Folder, assert_refuses, json, without_adapter};

#[test]
fn setting_the_learner_gives_its_preset_under_the_other_settings() {
    let folder = Folder::new();
    folder.write("pqn.toml", b"env = 'cartpole'\nlearner = { kind = 'pqn', gamma = 0.5 }");
    let check =
        |source| json(&folder.rollick(&format!("check {source} --json")).assert().success());

    let set = check("cartpole --set learner.gamma=0.5 --set learner.kind=pqn");
    assert_eq!(set, check("pqn.toml"));
    assert_eq!((&set["learner"]["kind"], &set["learner"]["gamma"]), (&json!("pqn"), &json!(0.5)));
    assert_eq!(set["learner"].get("clip"), None, "another learner's settings are left out");
}

#[test]
fn a_learner_that_does_not_fit_is_refused_with_those_that_do() {
    let mut command = without_adapter(&["train", "pendulum", "--set", "learner.kind=pqn"]);
    assert_refuses(&mut command, &["`pqn` needs discrete actions", "fit: ppo, grpo, sac, "]);
}
