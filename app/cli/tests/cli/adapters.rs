//! Finding an adapter, or not.

use serde_json::json;

use crate::{Folder, assert_refuses, assert_says, json, rollick, stderr, stdout, without_adapter};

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
fn an_adapter_is_chosen_by_number_name_or_uuid_whatever_the_variable_says() {
    let listed = json(&rollick(&["adapters", "--json"]).assert().success());
    for wanted in ["id", "name", "uuid"].iter().filter_map(|field| listed[0][field].as_str()) {
        let mut command = rollick(&["step", "cartpole", "--adapter", wanted]);
        command.env("WGPU_ADAPTER_NAME", "abacus").assert().success();
    }
}

#[test]
fn every_command_that_needs_an_adapter_refuses_a_number_that_is_not_listed() {
    let folder = Folder::new();
    let run = |line: &str| folder.rollick(line).assert();
    run("train cartpole --set steps=1 --out a.rollick").success();
    for line in [
        "train cartpole",
        "train cartpole --shard 1/1",
        "preview cartpole",
        "eval a.rollick",
        "record a.rollick --out b.rollick",
        "robustness a.rollick --over force",
        "search racer-coins",
        "export a.rollick --steps a.csv",
        "check cartpole --run",
        "step cartpole",
        "bench",
    ] {
        let refused = run(&format!("{line} --adapter 99")).code(1);
        assert_says(stderr(&refused), &["there is no adapter 99", "  0: "]);
    }
}

#[test]
fn where_a_gpu_is_required_only_a_gpu_will_do() {
    let listed = json(&rollick(&["adapters", "--json"]).assert().success());
    let run = rollick(&["step", "cartpole", "--adapter", "0", "--require-gpu"]).assert();
    match listed[0]["software"] == true {
        true => assert_says(stderr(&run.code(1)), &["a GPU is required", "driver"]),
        false => drop(run.success()),
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn lavapipe_has_the_widest_vectors_that_help_unless_a_width_is_asked_for() {
    const WIDTH: &str = "LP_NATIVE_VECTOR_WIDTH";
    let list = || rollick(&["adapters", "--json"]);
    let unasked = json(&list().env_remove(WIDTH).assert().success());
    let asked = json(&list().env(WIDTH, "256").assert().success());
    let all = unasked.as_array().unwrap();
    let has_no_gpu = all.iter().all(|adapter| adapter["software"] == true);
    for (unasked, asked) in all.iter().zip(asked.as_array().unwrap()) {
        let driver = unasked["driver"].as_str().unwrap();
        let mesa = driver.strip_prefix("llvmpipe Mesa ").and_then(|rest| rest.split('.').next());
        let gains = mesa.is_some_and(|major| major.parse::<u32>().unwrap() >= 26)
            && has_no_gpu
            && is_x86_feature_detected!("avx512vl");
        let is_wide =
            |adapter: &serde_json::Value| adapter["name"].as_str().unwrap().contains("512 bits");
        assert_eq!([unasked, asked].map(is_wide), [gains, false], "{driver}");
    }
}

#[test]
fn a_tuning_that_is_asked_for_is_reported_and_an_unknown_one_is_refused() {
    let bench = |tuning: &str| {
        let mut command = rollick(&["bench", "cartpole", "--set", "steps=1", "--json"]);
        command.env("ROLLICK_TUNING", tuning).assert()
    };
    let report = json(&bench("gpu-16k").success());
    assert_says(report["driver"].as_str().unwrap(), &["[tuning gpu-16k]"]);
    assert_says(stderr(&bench("gnu").code(1)), &["ROLLICK_TUNING is `gnu`", "swiftshader, gpu,"]);
}

#[test]
fn a_buffer_too_large_for_the_adapter_is_refused_with_its_size_and_the_setting_to_lower() {
    let sets = ["--set", "env.count=1048576", "--set", "learner.horizon=4096"];
    assert_refuses(
        rollick(&["train", "cartpole"]).args(sets),
        &["the rollout would need", "MiB", "this adapter allows", "`learner.horizon`"],
    );
}
