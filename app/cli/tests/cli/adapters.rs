//! Finding an adapter, or not.

use serde_json::json;

use crate::{assert_refuses, assert_says, json, rollick, stderr, stdout, without_adapter};

#[test]
fn a_listed_adapter_can_be_chosen_and_a_software_one_says_so_in_one_line() {
    let listed = json(&rollick(&["adapters", "--json"]).assert().success());
    let (adapter, name) = (&listed[0], listed[0]["name"].as_str().unwrap());
    assert!(adapter["id"].is_string());
    assert_says(stdout(&rollick(&["adapters"]).assert().success()), &[name]);

    let mut command = rollick(&["step", "cartpole"]);
    let run = command.env("WGPU_ADAPTER_NAME", name.to_uppercase()).assert().success().stdout("");
    let notices = stderr(&run).lines().filter(|line| line.contains(name) && line.contains("CPU"));
    assert_eq!(notices.count(), usize::from(adapter["software"] == true));
}

#[test]
fn with_no_adapter_a_command_says_what_to_install_and_exits_with_1() {
    for name in ["train", "step", "bench"] {
        let run = without_adapter(&[name, "cartpole", "--json"]).assert().code(1).stdout("");
        assert_says(stderr(&run), &["no GPU adapter", "Install", "driver"]);
    }
    let run = without_adapter(&["adapters", "--json"]).assert().code(1);
    assert_eq!(json(&run), json!([]));
    assert_says(stderr(&run), &["Install"]);
}

#[test]
fn a_name_that_matches_no_adapter_is_not_ignored() {
    let run = rollick(&["step", "cartpole"]).env("WGPU_ADAPTER_NAME", "abacus").assert().code(1);
    assert_says(stderr(&run), &["WGPU_ADAPTER_NAME"]);
}

#[test]
fn a_buffer_too_large_for_the_adapter_is_refused_with_its_size_and_the_setting_to_lower() {
    let sets = ["--set", "env.count=1048576", "--set", "learner.horizon=4096"];
    assert_refuses(
        rollick(&["train", "cartpole"]).args(sets),
        &["the rollout would need", "MiB", "this adapter allows", "`learner.horizon`"],
    );
}
