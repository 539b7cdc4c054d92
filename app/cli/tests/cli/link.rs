//! `rollick link`, and links as a SOURCE.

use crate::{assert_refuses, assert_says, json, stderr, stdout, without_adapter};

#[test]
fn a_link_opens_the_same_experiment() {
    let made =
        without_adapter(&["link", "racer-coins", "--set", "seed=5", "--json"]).assert().success();
    let url = json(&made)["url"].as_str().unwrap().to_string();
    assert!(url.starts_with("http://127.0.0.1:8080/#experiment=1."), "{url}");

    let check = |arguments: &[&str]| {
        json(&without_adapter(&["check", "--json"]).args(arguments).assert().success())
    };
    assert_eq!(check(&[&format!("<{url}>.")]), check(&["racer-coins", "--set", "seed=5"]));
    assert_refuses(&mut without_adapter(&["check", &url[..url.len() - 1]]), &["cut short"]);
}

#[test]
fn the_base_comes_from_the_flag_or_else_the_environment() {
    let link = |arguments: &[&str]| {
        let mut command = without_adapter(&["link", "cartpole"]);
        stdout(
            &command
                .args(arguments)
                .env("ROLLICK_BASE", "https://example.org/a/")
                .assert()
                .success(),
        )
        .to_string()
    };
    assert!(link(&[]).starts_with("https://example.org/a/#experiment="));
    assert!(
        link(&["--base", "https://example.org/b/#old"])
            .starts_with("https://example.org/b/#experiment=")
    );
}

#[test]
fn a_long_link_comes_with_a_warning() {
    let mut rng = fastrand::Rng::with_seed(1);
    let notes: String = (0..1900).map(|_| rng.alphabetic()).collect();
    let run = without_adapter(&["link", "cartpole", "--set", &format!("notes={notes}")])
        .assert()
        .success();
    assert_says(stderr(&run), &["warning", "2,000", "file"]);
}

#[test]
fn a_link_that_only_this_machine_can_open_says_so() {
    let mut command = without_adapter(&["link", "cartpole"]);
    let local = command.env_remove("ROLLICK_BASE").assert().success();
    assert_says(stderr(&local), &["only in a browser on this machine", "--base"]);
    command.args(["--base", "https://example.org/"]).assert().success().stderr("");
}
