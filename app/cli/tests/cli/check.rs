//! `rollick check`, `rollick envs` and wrong input, none of which needs an adapter.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{assert_refuses, assert_says, json, stdout, without_adapter};

/// A folder that holds `my experiment.toml`.
fn folder_with(contents: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(FILE), contents).unwrap();
    folder
}

const FILE: &str = "my experiment.toml";

#[test]
fn json_is_the_resolved_experiment_in_the_files_shape() {
    let folder = folder_with(
        "\u{feff}steps = '2M'\r\n[env]\r\nid = 'CARTPOLE-V1'\r\nparams.force = [5, 15]\r\n\
         [[edit]]\r\nupdate = 3\r\nset.learner.gamma = 0.5\r\n",
    );
    let mut command = without_adapter(&["check", FILE, "--json"]);
    let checked = json(&command.current_dir(&folder).assert().success().stderr(""));
    assert_eq!(checked["steps"], 2_000_000);
    assert_eq!(checked["env"]["id"], "cartpole");
    assert_eq!(checked["env"]["params"]["force"], json!([5.0, 15.0]));
    assert_eq!(checked["reward"]["alive"]["expr"], "1");
    assert_eq!(checked["learner"]["kind"], "ppo");
    assert_eq!(checked["edit"], json!([{ "update": 3, "set": { "learner.gamma": 0.5 } }]));
}

#[test]
fn the_output_reads_back_the_same() {
    let mut command = without_adapter(&["check", "pendulum", "--set", "reward.up.potential=tip.y"]);
    let first = stdout(&command.assert().success()).to_owned();
    let folder = folder_with(&first);
    without_adapter(&["check", FILE]).current_dir(&folder).assert().success().stdout(first);
}

#[test]
fn options_go_anywhere_and_set_takes_either_form() {
    let arguments =
        ["--json", "check", "--set=seeds=3", "acrobot", "--set", "reward.time.expr=-abs(theta1)"];
    let checked = json(&without_adapter(&arguments).assert().success());
    assert_eq!(checked["seeds"], 3);
    assert_eq!(checked["reward"]["time"]["expr"], "-abs(theta1)");
}

#[test]
fn every_command_refuses_a_wrong_experiment_before_it_looks_for_an_adapter() {
    let folder = folder_with("env = 'cartpole'\n[learner]\ngama = 0.9\n");
    for name in ["check", "train", "step", "bench"] {
        assert_refuses(
            without_adapter(&[name, FILE, "--json"]).current_dir(&folder),
            &["my experiment.toml:3:1", "`learner.gama`", "did you mean `gamma`?"],
        );
        let too_many = [name, "cartpole", "--set", "seeds=4097"];
        assert_refuses(&mut without_adapter(&too_many), &["--set", "4,096"]);
    }
}

#[test]
fn a_source_that_cannot_be_read_is_explained() {
    let refuses = |contents: &[u8], source, phrase| {
        let folder = folder_with(contents);
        assert_refuses(without_adapter(&["check", source]).current_dir(&folder), &[source, phrase]);
    };
    refuses(b"", "cartpol", "did you mean `cartpole`?");
    refuses(b"", "missing.toml", "no file");
    refuses(b"", ".", "folder");
    refuses(b"name = 'caf\xe9'", FILE, "save it as UTF-8");
    refuses("é".repeat(4 << 20).as_bytes(), FILE, "4 MB");
}

#[test]
fn wrong_arguments_exit_with_2() {
    assert_refuses(&mut without_adapter(&["trian"]), &["train"]);
    assert_refuses(&mut without_adapter(&["train"]), &["SOURCE"]);
    assert_refuses(&mut without_adapter(&["train", "cartpole", "--until", "nan"]), &["finite"]);
    assert_refuses(&mut without_adapter(&["check", "cartpole", "--set", "seeds"]), &["KEY=VALUE"]);
}

#[test]
fn envs_lists_the_ids_that_check_takes() {
    let listed = json(&without_adapter(&["envs", "--json"]).assert().success());
    let ids: Vec<_> =
        listed.as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap()).collect();
    for id in ["cartpole", "acrobot", "mountain-car", "mountain-car-continuous", "pendulum"] {
        assert!(ids.contains(&id), "{id}");
    }
    let pendulum = listed.as_array().unwrap().iter().find(|one| one["id"] == "pendulum").unwrap();
    assert_eq!(pendulum["bounds"]["controls"].to_string(), r#"{"torque":[-2.0,2.0]}"#);
    assert_eq!(pendulum["bounds"]["state"]["theta"].to_string(), "[-3.1416,3.1416]");
    assert_says(stdout(&without_adapter(&["envs"]).assert().success()), &ids);
    for id in ids {
        let checked = json(&without_adapter(&["check", id, "--json"]).assert().success());
        assert_eq!(checked["env"]["id"], id);
    }
}

#[test]
fn the_version_and_completions_are_printed() {
    let printed = |arguments: &[&str]| {
        crate::stdout(&crate::without_adapter(arguments).assert().success()).to_string()
    };
    assert_eq!(printed(&["--version"]), format!("rollick {}\n", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        crate::assert_says(&printed(&["completions", shell]), &["train", "until", "tensorboard"]);
    }
}
